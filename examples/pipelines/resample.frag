#version 330 core
uniform sampler2D image;
uniform float gain = 1.0;
in vec2 uv;
out vec4 color;

// A tent of four bilinear taps, for going down a level or up one.
void main() {
  vec2 d = 0.75 / textureSize(image, 0);
  color = 0.25 * gain * (texture(image, uv + d) + texture(image, uv - d) +
                         texture(image, uv + vec2(d.x, -d.y)) + texture(image, uv - vec2(d.x, -d.y)));
}
