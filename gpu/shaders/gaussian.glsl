uniform sampler2D source;
uniform float sigma;
uniform int radius;
uniform ivec2 direction;  // (1, 0) or (0, 1).

vec4 shade(ivec2 pixel) {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -radius; i <= radius; ++i) {
    float weight = exp(-float(i * i) / (2.0 * sigma * sigma));
    sum += weight * fetch(source, pixel + i * direction);
    total += weight;
  }
  // Dividing by the total keeps a flat area as bright as it was.
  return sum / total;
}
