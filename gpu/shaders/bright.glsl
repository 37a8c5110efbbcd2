uniform sampler2D source;
uniform vec3 weights;
uniform float threshold;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  float luma = dot(color.rgb, weights);
  // With a bvec, mix selects, and needs no branch.
  return vec4(mix(vec3(0.0), color.rgb, bvec3(luma > threshold)), color.a);
}
