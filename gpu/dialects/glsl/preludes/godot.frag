in vec2 pixref_to_vertex;
in vec2 pixref_to_uv;
in vec4 pixref_to_color;
out vec4 pixref_color;

void main() {
  VERTEX = pixref_to_vertex;
  UV = pixref_to_uv;
  COLOR = pixref_to_color * texture(TEXTURE, UV);
  FRAGCOORD = gl_FragCoord;
  SCREEN_UV = (gl_FragCoord.xy + pixref_offset) / pixref_size;
  fragment();
  pixref_color = COLOR;
}
