// The lit colour, times the texture if there is one.

#if AFFINE
in vec3 color_times_w;
in vec2 uv_times_w;
#else
in vec3 color;
in vec2 uv;
#endif

uniform sampler2D surface;
out vec4 result;

void main() {
#if AFFINE
  vec3 color = color_times_w * gl_FragCoord.w;
  vec2 uv = uv_times_w * gl_FragCoord.w;
#endif
  result = vec4(TEXTURED ? color * texture(surface, uv).rgb : color, 1.0);
}
