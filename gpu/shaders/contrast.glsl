uniform sampler2D source;
uniform float amount;

vec4 shade(ivec2 pixel) {
  // Move mid-grey to zero, scale, and move it back.
  return (fetch(source, pixel) - 0.5) * max(amount, 0.0) + 0.5;
}
