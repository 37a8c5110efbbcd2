// pixref check --against sobel -p threshold=none
#version 330 core
#include "luma.glsl"

uniform sampler2D scene;
in vec2 uv;
out vec4 color;

float at(int x, int y) { return luma(texture(scene, uv + vec2(x, y) / textureSize(scene, 0)).rgb); }

void main() {
  float gx = at(1, -1) + 2.0 * at(1, 0) + at(1, 1) - at(-1, -1) - 2.0 * at(-1, 0) - at(-1, 1);
  float gy = at(-1, 1) + 2.0 * at(0, 1) + at(1, 1) - at(-1, -1) - 2.0 * at(0, -1) - at(1, -1);
  color = vec4(vec3(abs(gx) + abs(gy)), 1.0);
}
