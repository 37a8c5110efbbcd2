uniform sampler2D source;  // Gives only its alpha.
uniform sampler2D means;
uniform int cell;
uniform bool from_bottom;

vec4 shade(ivec2 pixel) {
  ivec2 index = flip_if(from_bottom, pixel, target_size) / cell;
  return fetch(means, flip_if(from_bottom, index, textureSize(means, 0)));
}
