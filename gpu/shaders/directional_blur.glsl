uniform sampler2D source;
uniform float strength;
uniform int taps;
uniform vec2 direction;  // The cosine and sine of the angle.

vec4 shade(ivec2 pixel) {
  vec2 uv = uv_of(center_of(pixel));
  vec4 sum = vec4(0.0);
  for (int i = 0; i < taps; ++i) {
    float along = float(i) / float(taps - 1) - 0.5;
    sum += sample_bilinear(source, uv + direction * along * strength);
  }
  return sum / float(taps);
}
