// Shared memory for a pass that the next one reads up and down: the work group's block of pixels,
// and TILE_REACH more rows above and below it.

const ivec2 block_size = ivec2(gl_WorkGroupSize.xy) * RUN;
const int tile_rows = block_size.y + 2 * TILE_REACH;
// One spare column puts each row in another memory bank.
const int tile_pitch = block_size.x + 1;

shared vec4 tile[tile_rows * tile_pitch];

ivec2 tile_origin() { return ivec2(gl_WorkGroupID.xy) * block_size - ivec2(0, TILE_REACH); }

vec4 read_tile(ivec2 pixel) {
  ivec2 at = pixel - tile_origin();
  return tile[at.y * tile_pitch + at.x];
}
