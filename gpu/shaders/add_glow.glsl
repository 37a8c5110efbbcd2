uniform sampler2D source;
uniform sampler2D glow;  // May be smaller than the target.
uniform float intensity;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  return vec4(color.rgb + intensity * stretch(glow, pixel).rgb, color.a);
}
