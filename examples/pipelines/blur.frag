#version 330 core
uniform sampler2D image;
uniform bool horizontal;
uniform float sigma;
in vec2 uv;
out vec4 color;

void main() {
  vec2 texel = (horizontal ? vec2(1.0, 0.0) : vec2(0.0, 1.0)) / textureSize(image, 0);
  int radius = int(ceil(3.0 * sigma));
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -radius; i <= radius; ++i) {
    float weight = exp(-i * i / (2.0 * sigma * sigma));
    sum += weight * texture(image, uv + i * texel);
    total += weight;
  }
  color = sum / total;
}
