uniform sampler2D source;
uniform vec3 weights;
uniform float contrast;
uniform float red;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  float gray = dot(color.rgb, weights);
  float hard = (gray - 0.5) * max(contrast, 0.0) + 0.5;
  float tone = gray * hard / 2.0;
  float redness = smoothstep(0.2, 0.4, color.r - max(color.g, color.b));
  return vec4(mix(vec3(tone), vec3(1.0, 0.0, 0.0), red * redness), color.a);
}
