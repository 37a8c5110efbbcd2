#version 330 core
#include "lib/blur.glsl"

uniform sampler2D picture;
uniform vec3 tint;
uniform bool blur;
uniform float time;
in vec2 uv;
out vec4 color;

void main() {
  color = blur ? blurred(picture, uv) : texture(picture, uv);
#ifdef HOLES
  if (color.r < 0.25) discard;
#endif
  color.rgb *= tint * (1.0 + time);
}
