uniform sampler2D source;
uniform float matrix[20];  // Four rows of five: the shares of R, G, B and A, then an offset.

float apply_row(int at, vec4 color) {
  vec4 shares = vec4(matrix[at], matrix[at + 1], matrix[at + 2], matrix[at + 3]);
  return dot(shares, color) + matrix[at + 4];
}

vec4 shade(ivec2 pixel) {
  vec4 c = fetch(source, pixel);
  return vec4(apply_row(0, c), apply_row(5, c), apply_row(10, c), apply_row(15, c));
}
