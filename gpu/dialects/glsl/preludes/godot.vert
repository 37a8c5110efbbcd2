in vec2 pixref_corner;
in vec2 pixref_uv;
out vec2 pixref_to_vertex;
out vec2 pixref_to_uv;
out vec4 pixref_to_color;

void main() {
  VERTEX = pixref_corner * pixref_size;
  UV = pixref_uv;
  COLOR = vec4(1.0);
  vertex();
  pixref_to_vertex = VERTEX;
  pixref_to_uv = UV;
  pixref_to_color = COLOR;
  gl_Position = vec4(VERTEX / pixref_size * 2.0 - 1.0, 0.0, 1.0);
}
