#version 330
// For a pixel shader that comes without a vertex shader: what SpriteBatch would give it.
in vec4 corner;
in vec4 corner_uv;
out vec2 uv;
out vec4 color;

void main() {
  gl_Position = corner;
  uv = corner_uv.xy;
  color = vec4(1.0);
}
