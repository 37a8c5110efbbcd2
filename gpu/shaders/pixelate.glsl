uniform sampler2D source;
uniform int cell;
uniform float anchor;  // 0.5 for a cell's centre, 0 for its corner.
uniform bool bilinear;
uniform bool from_bottom;

vec4 shade(ivec2 pixel) {
  ivec2 index = flip_if(from_bottom, pixel, target_size) / cell;
  vec2 position = (vec2(index) + anchor) * float(cell);
  if (bilinear) {
    if (from_bottom) position.y = float(target_size.y) - position.y;
    return sample_bilinear(source, uv_of(position));
  }
  // The position is often a boundary between texels, where a nearest sampler may take either.
  return fetch(source, flip_if(from_bottom, ivec2(position), target_size));
}
