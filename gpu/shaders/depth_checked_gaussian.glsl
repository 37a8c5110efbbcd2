uniform sampler2D source;
uniform sampler2D depth;
uniform float sigma;
uniform int radius;
uniform ivec2 direction;  // (1, 0) or (0, 1).

vec4 shade(ivec2 pixel) {
  vec4 center = fetch(source, pixel);
  float center_depth = fetch(depth, pixel).r;
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -radius; i <= radius; ++i) {
    ivec2 tap = pixel + i * direction;
    float weight = exp(-float(i * i) / (2.0 * sigma * sigma));
    // A nearer tap would bleed over what lies behind it, so the centre takes its place.
    sum += weight * (fetch(depth, tap).r >= center_depth ? fetch(source, tap) : center);
    total += weight;
  }
  return sum / total;
}
