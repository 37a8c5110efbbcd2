uniform sampler2D source;  // Gives only its alpha.
uniform sampler2D gradient_x;
uniform sampler2D gradient_y;
uniform bool euclidean;
uniform bool binary;
uniform float threshold;

vec4 shade(ivec2 pixel) {
  vec3 gx = fetch(gradient_x, pixel).rgb;
  vec3 gy = fetch(gradient_y, pixel).rgb;
  vec3 magnitude = euclidean ? sqrt(gx * gx + gy * gy) : abs(gx) + abs(gy);
  vec3 edge = binary ? vec3(greaterThan(magnitude, vec3(threshold))) : magnitude;
  return vec4(edge, fetch(source, pixel).a);
}
