// Runs fused kernels as a compute shader; `result` is the last of them. Each invocation computes a
// RUN of adjacent pixels, which share the texels that they read: see window.glsl.

layout(binding = 0) writeonly uniform image2D target;

// Image stores cannot encode sRGB, so the shader does.
vec4 encoded(vec4 color) {
#if ENCODE_SRGB
  vec3 c = clamp(color.rgb, 0.0, 1.0);
  color.rgb = mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c,
                  lessThanEqual(c, vec3(0.0031308)));
#endif
  return color;
}

#ifdef TILE_REACH
// Each invocation fills TILE_RUN texels of a row. Eight neighbours take eight rows, and so eight banks.
void fill_tile() {
  const int runs = block_size.x / TILE_RUN;
  const int invocations = int(gl_WorkGroupSize.x * gl_WorkGroupSize.y);
  for (int task = int(gl_LocalInvocationIndex);; task += invocations) {
    ivec2 at = ivec2((task >> 3) % runs * TILE_RUN, (task >> 3) / runs * 8 + (task & 7));
    if (at.y >= tile_rows) break;
    ivec2 pixel = tile_origin() + at;
    load_tile_windows(ivec2(pixel.x, wrap(pixel, target_size).y));
    for (int i = 0; i < TILE_RUN; ++i) {
      vec4 color = tile_result(ivec2(i, 0));
      tile[at.y * tile_pitch + at.x + i] = masked(color, ivec2(0, pixel.y), target_size);
    }
  }
}
#endif

void main() {
#ifdef TILE_REACH
  fill_tile();
  memoryBarrierShared();
  barrier();
#endif
  const int count = RUN.x * RUN.y;
  const ivec2 stride = RUN.x > 1 ? ivec2(1, 0) : ivec2(0, 1);
  ivec2 first = ivec2(gl_GlobalInvocationID.xy) * RUN;
  load_windows(first);
  vec4 colors[count];
  for (int i = 0; i < count; ++i) colors[i] = result(first + i * stride, i * stride);
  // A store outside the target does nothing.
  for (int i = 0; i < count; ++i) imageStore(target, first + i * stride, encoded(colors[i]));
}
