// Follows a #version line, desktop or ES.
precision highp float;
uniform highp sampler2D source;
in vec2 uv;
out vec4 color;

void main() { color = textureLod(source, uv, 0.0); }
