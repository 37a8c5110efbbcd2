// The target has one pixel for each cell. Large cells are averaged one axis at a time, and along
// the other axis the target is then as long as the source.
uniform sampler2D source;
uniform int cell;
uniform bool from_bottom;

vec4 shade(ivec2 pixel) {
  ivec2 size = textureSize(source, 0);
  ivec2 block = ivec2(size.x == target_size.x ? 1 : cell, size.y == target_size.y ? 1 : cell);
  ivec2 corner = flip_if(from_bottom, pixel, target_size) * block;
  ivec2 inside = min(block, size - corner);
  vec4 sum = vec4(0.0);
  for (int y = 0; y < inside.y; ++y) {
    for (int x = 0; x < inside.x; ++x) {
      sum += fetch(source, flip_if(from_bottom, corner + ivec2(x, y), size));
    }
  }
  return sum / float(inside.x * inside.y);
}
