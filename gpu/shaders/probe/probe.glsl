#version 330 core

// Shows what a driver does. Each pixel's question comes from a texture, so that the compiler cannot
// work out the answer.

uniform int probe;
uniform sampler2D questions;
uniform sampler2D source;

in vec2 uv;
out vec4 answer;

void main() {
  vec4 question = texelFetch(questions, ivec2(gl_FragCoord.xy), 0);
  if (probe == 0) answer = question;
  if (probe == 1) answer = textureLod(source, question.xy, 0.0);
  if (probe == 2) answer = vec4(uv, 0.0, 0.0);
  if (probe == 3) answer = vec4(round(question.x), pow(question.x, question.y), 0.0, 0.0);
}
