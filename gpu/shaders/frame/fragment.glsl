// Runs a kernel as a fragment shader. ALPHA is the pass's alpha rule and FIRST its first input.

out vec4 fragment;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  fragment = with_alpha(ALPHA, shade(pixel), fetch(FIRST, pixel));
}
