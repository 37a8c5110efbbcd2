// Krzysztof Narkowicz's fit of the ACES film curve.
uniform sampler2D source;
uniform float exposure;

vec4 shade(ivec2 pixel) {
  vec4 x = fetch(source, pixel) * exposure;
  return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}
