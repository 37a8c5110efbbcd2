// pixref check --against contrast -p amount=1.5
#version 330
in vec2 fragTexCoord;
in vec4 fragColor;
uniform sampler2D texture0;
uniform vec4 colDiffuse;
uniform float amount = 1.5;
out vec4 finalColor;

void main() {
  vec4 texel = texture(texture0, fragTexCoord) * colDiffuse * fragColor;
  finalColor = vec4((texel.rgb - 0.5) * amount + 0.5, texel.a);
}
