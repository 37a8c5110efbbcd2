uniform sampler2D source;
uniform vec3 weights;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  return vec4(vec3(dot(color.rgb, weights)), color.a);
}
