uniform sampler2D source;
uniform float kernel[225];  // Row by row from the top.
uniform int columns;
uniform int rows;
uniform float divisor;
uniform float bias;

vec4 shade(ivec2 pixel) {
  ivec2 corner = pixel - ivec2(columns, rows) / 2;
  vec4 sum = vec4(0.0);
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      sum += kernel[y * columns + x] * fetch(source, corner + ivec2(x, y));
    }
  }
  return sum / divisor + bias;
}
