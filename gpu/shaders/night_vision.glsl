uniform sampler2D source;
uniform vec3 weights;
uniform vec3 tint;
uniform float gain;
uniform float vignette;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  float from_center = distance(uv_of(center_of(pixel)), vec2(0.5));
  float darkening = vignette * smoothstep(0.25, 0.75, from_center);
  return vec4(dot(color.rgb, weights) * gain * tint * (1.0 - darkening), color.a);
}
