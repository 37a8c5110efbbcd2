// pixref check --against bloom.bright -u threshold=0.8
#version 330 core
uniform sampler2D scene;
uniform float threshold;
in vec2 uv;
out vec4 color;

void main() {
  vec3 rgb = texture(scene, uv).rgb;
  color = vec4(dot(rgb, vec3(0.299, 0.587, 0.114)) > threshold ? rgb : vec3(0.0), 1.0);
}
