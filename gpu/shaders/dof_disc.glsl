uniform sampler2D source;
uniform sampler2D depth;
uniform float focus;
uniform float range;
uniform float radius;
uniform int taps;
uniform vec2 offsets[64];  // On the unit disc.

float blur_at(float z) {
  return smoothstep(0.0, range / 2.0, abs(focus - z));
}

vec4 shade(ivec2 pixel) {
  float center_depth = fetch(depth, pixel).r;
  float reach = radius * blur_at(center_depth);
  vec4 sum = fetch(source, pixel);
  float total = 1.0;
  for (int i = 0; i < taps; ++i) {
    vec2 uv = uv_of(center_of(pixel) + offsets[i] * reach);
    float z = sample_bilinear(depth, uv).r;
    // A nearer tap counts only as far as it is blurred itself, so sharp objects do not leak.
    float weight = z > center_depth ? 1.0 : blur_at(z);
    sum += weight * sample_bilinear(source, uv);
    total += weight;
  }
  return sum / total;
}
