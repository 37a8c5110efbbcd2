uniform sampler2D source;
uniform float exponent;

vec4 shade(ivec2 pixel) {
  vec4 c = fetch(source, pixel);
  // pow is undefined below zero and unreliable at it. With a bvec, mix selects and does not blend.
  return mix(pow(c, vec4(exponent)), vec4(0.0), lessThanEqual(c, vec4(0.0)));
}
