#version 330 core
uniform sampler2D scene;
uniform sampler2D glow;
in vec2 uv;
out vec4 color;

void main() { color = texture(scene, uv) + vec4(texture(glow, uv).rgb, 0.0); }
