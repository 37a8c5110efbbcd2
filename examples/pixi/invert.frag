// pixref check --against invert
in vec2 vTextureCoord;
uniform sampler2D uTexture;
out vec4 finalColor;

void main() {
  vec4 premultiplied = texture(uTexture, vTextureCoord);
  finalColor = vec4(premultiplied.a - premultiplied.rgb, premultiplied.a);
}
