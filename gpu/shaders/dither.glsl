uniform sampler2D source;
uniform int side;
uniform ivec4 bits;
uniform bool from_bottom;

// Each bit of x and y picks one base-4 digit from the rows (0 2), (3 1). The lowest bits give the
// highest digit, so neighbouring pixels get thresholds that lie far apart.
int bayer(ivec2 at) {
  int index = 0;
  for (int bit = 0; (1 << bit) < side; ++bit) {
    ivec2 b = (at >> bit) & 1;
    index = 4 * index + 2 * (b.x ^ b.y) + b.y;
  }
  return index;
}

vec4 shade(ivec2 pixel) {
  int index = bayer(flip_if(from_bottom, pixel, target_size));
  float threshold = (float(index) + 0.5) / float(side * side);
  vec4 levels = vec4((ivec4(1) << bits) - 1);
  return floor(fetch(source, pixel) * levels + threshold) / levels;
}
