uniform sampler2D source;

vec4 shade(ivec2 pixel) {
  vec4 c = fetch(source, pixel);
  vec4 line = 12.92 * c;
  vec4 curve = 1.055 * pow(c, vec4(1.0 / 2.4)) - 0.055;
  // With a bvec, mix selects: the NaN that pow may give for c < 0 is dropped.
  return mix(curve, line, lessThanEqual(c, vec4(0.0031308)));
}
