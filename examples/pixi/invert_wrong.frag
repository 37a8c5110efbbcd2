// pixref check --against invert
// Wrong: red and blue change places.
in vec2 vTextureCoord;
uniform sampler2D uTexture;
out vec4 finalColor;

void main() {
  vec4 premultiplied = texture(uTexture, vTextureCoord);
  finalColor = vec4(premultiplied.a - premultiplied.bgr, premultiplied.a);
}
