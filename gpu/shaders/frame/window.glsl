// The texels of SOURCE that one invocation's run of pixels needs, each fetched once: 20 for eight
// pixels of a 13-tap filter, in place of 104. A kernel that reads a window is given its pixel as an
// offset from the run's first. Once its loops are unrolled every index is a constant, so the window
// stays in registers.

struct WINDOW(Window) { int unused; };
vec4 WINDOW(texels)[COLUMNS * ROWS];

void WINDOW(load)(ivec2 first) {
  for (int y = 0; y < ROWS; ++y) {
    for (int x = 0; x < COLUMNS; ++x) {
      WINDOW(texels)[y * COLUMNS + x] = fetch(SOURCE, first + (ivec2(x, y) - REACH));
    }
  }
}

vec4 fetch(WINDOW(Window) image, ivec2 offset) {
  return WINDOW(texels)[(offset.y + REACH.y) * COLUMNS + offset.x + REACH.x];
}

#undef WINDOW
#undef SOURCE
#undef REACH
#undef COLUMNS
#undef ROWS
