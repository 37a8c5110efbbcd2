// What both vertex shaders start with.

const int OBJECT = 0, WORLD = 1, VIEW = 2, SCREEN = 3;
const int HALF_AWAY = 0, HALF_EVEN = 1;

// Capturing the vertices and drawing them are two runs, which must agree to the bit.
invariant gl_Position;
out vec3 color;
out vec2 uv;

// The hardware interpolates a/w and divides by the interpolated 1/w. Hand it a·w and undo the
// division, and what is left is linear on the screen. `noperspective` means the same, but does not
// exist in OpenGL ES.
#if AFFINE
out vec3 color_times_w;
out vec2 uv_times_w;
#endif

void emit(vec4 clip_position, vec3 vertex_color, vec2 vertex_uv) {
  gl_Position = clip_position;
  color = vertex_color;
  uv = vertex_uv;
#if AFFINE
  color_times_w = vertex_color * clip_position.w;
  uv_times_w = vertex_uv * clip_position.w;
#endif
}
