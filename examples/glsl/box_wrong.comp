// pixref check --against box-blur
// Wrong: it reads past the border, where an image gives zero.
#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8, binding = 0) readonly uniform image2D source;
layout(rgba8, binding = 1) writeonly uniform image2D target;

void main() {
  ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
  vec4 sum = vec4(0.0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      sum += imageLoad(source, pixel + ivec2(x, y));
    }
  }
  imageStore(target, pixel, sum / 9.0);
}
