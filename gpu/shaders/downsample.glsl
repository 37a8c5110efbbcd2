uniform sampler2D source;
uniform int factor;

vec4 shade(ivec2 pixel) {
  vec4 sum = vec4(0.0);
  for (int y = 0; y < factor; ++y) {
    for (int x = 0; x < factor; ++x) sum += fetch(source, pixel * factor + ivec2(x, y));
  }
  return sum / float(factor * factor);
}
