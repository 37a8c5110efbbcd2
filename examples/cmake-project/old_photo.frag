#version 330 core

uniform sampler2D scene;
uniform float strength;
in vec2 uv;
out vec4 color;

void main() {
  vec4 pixel = texture(scene, uv);
  vec3 toned = vec3(dot(pixel.rgb, vec3(0.393, 0.769, 0.189)),
                    dot(pixel.rgb, vec3(0.349, 0.686, 0.168)),
                    dot(pixel.rgb, vec3(0.272, 0.534, 0.131)));
  color = vec4(mix(pixel.rgb, toned, strength), pixel.a);
}
