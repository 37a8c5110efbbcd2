// Changes nothing. Its time is the least that a pass can take.
uniform sampler2D source;

vec4 shade(ivec2 pixel) {
  return fetch(source, pixel);
}
