// pixref check --against pixelate -p cell=7
// Wrong: both axes are divided by the width.
const float CELL = 7.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 centre = (floor(fragCoord / CELL) + 0.5) * CELL;
  fragColor = texture(iChannel0, centre / iResolution.x);
}
