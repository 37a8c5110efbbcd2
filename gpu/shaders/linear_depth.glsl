uniform sampler2D depth;
uniform float at_zero;  // The view depths that 0 and 1 stand for.
uniform float at_one;

vec4 shade(ivec2 pixel) {
  // A depth buffer is linear in 1/z.
  float z = 1.0 / mix(1.0 / at_zero, 1.0 / at_one, fetch(depth, pixel).r);
  return vec4(vec3(z), 1.0);
}
