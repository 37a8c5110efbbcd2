uniform sampler2D source;
uniform vec3 weights;
uniform float threshold;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  float luma = dot(color.rgb, weights);
  return vec4(luma > threshold ? color.rgb : vec3(0.0), color.a);
}
