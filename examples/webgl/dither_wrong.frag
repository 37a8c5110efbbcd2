#version 300 es
// pixref check --against dither -p matrix=2 -p bits=3,3,3
// Wrong: the thresholds are not centred, so the picture darkens.
precision highp float;
uniform highp sampler2D u_image;
in vec2 v_uv;
out vec4 color;

void main() {
  const float bayer[4] = float[](0.0, 2.0, 3.0, 1.0);
  ivec2 cell = ivec2(gl_FragCoord.xy) % 2;
  color = texture(u_image, v_uv);
  color.rgb = floor(color.rgb * 7.0 + bayer[2 * cell.y + cell.x] / 4.0) / 7.0;
}
