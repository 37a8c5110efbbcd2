uniform sampler2D source;
uniform float exposure;

vec4 shade(ivec2 pixel) {
  vec4 x = fetch(source, pixel) * exposure;
  return x / (1.0 + x);
}
