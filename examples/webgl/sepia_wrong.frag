// pixref check --against sepia
// Wrong: the vector is on the left, which transposes the matrix.
precision mediump float;
uniform sampler2D texture;
varying vec2 texCoord;

// A constructor takes columns.
const mat3 sepia = mat3(0.393, 0.349, 0.272, 0.769, 0.686, 0.534, 0.189, 0.168, 0.131);

void main() {
  vec4 color = texture2D(texture, texCoord);
  gl_FragColor = vec4(color.rgb * sepia, color.a);
}
