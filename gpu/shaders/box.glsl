uniform sampler2D source;
uniform int radius;
uniform ivec2 direction;  // (1, 0) or (0, 1).

vec4 shade(ivec2 pixel) {
  vec4 sum = vec4(0.0);
  for (int i = -radius; i <= radius; ++i) sum += fetch(source, pixel + i * direction);
  return sum / float(2 * radius + 1);
}
