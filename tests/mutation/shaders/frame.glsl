#version 330 core
uniform sampler2D image;
in vec2 uv;
out vec4 colour;

const vec3 LUMA = vec3(0.299, 0.587, 0.114);
vec2 size() { return vec2(textureSize(image, 0)); }
vec2 texel() { return 1.0 / size(); }
vec4 tap(vec2 at) { return texture(image, at); }

vec3 encode(vec3 v) {
  return mix(12.92 * v, 1.055 * pow(max(v, 0.0), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, v));
}
vec3 decode(vec3 v) {
  return mix(v / 12.92, pow((max(v, 0.0) + 0.055) / 1.055, vec3(2.4)), step(0.04045, v));
}

EFFECT

void main() {
  vec4 result = effect(uv);
  colour = result;
}
