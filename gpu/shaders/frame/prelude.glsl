// What every kernel can use. A kernel defines `vec4 shade(ivec2 pixel)` and declares a sampler for
// each input of its pass, in order. Pixel (0, 0) is the top left one, and y grows downwards.
// EDGE names the pass's edge rule.

#define EDGE_CLAMP 0
#define EDGE_REPEAT 1
#define EDGE_MIRROR 2
#define EDGE_ZERO 3

const int ALPHA_KEEP = 0;
const int ALPHA_FILTER = 1;
const int ALPHA_ONE = 2;

uniform ivec2 target_size;

// The texel that stands for `pixel` in an image of `size`.
ivec2 wrap(ivec2 pixel, ivec2 size) {
  // GLSL leaves % undefined for negative numbers, so -1, -2, ... are first reflected to 0, 1, ...
  ivec2 reflected = max(pixel, -1 - pixel);
#if EDGE == EDGE_REPEAT
  ivec2 rest = reflected % size;
  return rest + ivec2(lessThan(pixel, ivec2(0))) * (size - 1 - 2 * rest);
#elif EDGE == EDGE_MIRROR
  ivec2 rest = reflected % (2 * size);
  return min(rest, 2 * size - 1 - rest);
#else
  return clamp(pixel, ivec2(0), size - 1);
#endif
}

// `color`, or transparent black if `pixel` lies beyond a zero edge.
vec4 masked(vec4 color, ivec2 pixel, ivec2 size) {
  return EDGE == EDGE_ZERO && wrap(pixel, size) != pixel ? vec4(0.0) : color;
}

// One whole texel, exactly as stored.
vec4 fetch(sampler2D image, ivec2 pixel) {
  ivec2 size = textureSize(image, 0);
  return masked(texelFetch(image, wrap(pixel, size), 0), pixel, size);
}

vec2 center_of(ivec2 pixel) { return vec2(pixel) + 0.5; }

// From a position in pixels to one from 0 to 1.
vec2 uv_of(vec2 position) { return position / vec2(target_size); }

// The hardware's blend of the four texels round `uv`.
vec4 sample_bilinear(sampler2D image, vec2 uv) { return textureLod(image, uv, 0.0); }

// An image of any size, stretched over the target.
vec4 stretch(sampler2D image, ivec2 pixel) {
  if (textureSize(image, 0) == target_size) return fetch(image, pixel);
  return sample_bilinear(image, uv_of(center_of(pixel)));
}

// Counts rows from the bottom if asked to. Doing it twice gives `pixel` again.
ivec2 flip_if(bool from_bottom, ivec2 pixel, ivec2 size) {
  return from_bottom ? ivec2(pixel.x, size.y - 1 - pixel.y) : pixel;
}

// Applies a pass's alpha rule. `own` is its first input at the same pixel.
vec4 with_alpha(int rule, vec4 color, vec4 own) {
  return vec4(color.rgb, rule == ALPHA_KEEP ? own.a : rule == ALPHA_ONE ? 1.0 : color.a);
}
