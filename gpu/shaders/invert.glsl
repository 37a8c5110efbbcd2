uniform sampler2D source;

vec4 shade(ivec2 pixel) {
  return 1.0 - fetch(source, pixel);
}
