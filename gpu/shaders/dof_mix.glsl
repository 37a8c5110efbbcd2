uniform sampler2D sharp;
uniform sampler2D blurred;  // Smaller than the target.
uniform sampler2D depth;
uniform float focus;
uniform float range;

vec4 shade(ivec2 pixel) {
  float blur = smoothstep(0.0, range / 2.0, abs(focus - fetch(depth, pixel).r));
  return mix(fetch(sharp, pixel), stretch(blurred, pixel), blur);
}
