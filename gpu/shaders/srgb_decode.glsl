uniform sampler2D source;

vec4 shade(ivec2 pixel) {
  vec4 c = fetch(source, pixel);
  vec4 line = c / 12.92;
  vec4 curve = pow((c + 0.055) / 1.055, vec4(2.4));
  // With a bvec, mix selects: the NaN that pow may give for c < 0 is dropped.
  return mix(curve, line, lessThanEqual(c, vec4(0.04045)));
}
