// Snaps, transforms and lights one vertex. SPACE, ROUNDING and SNAPS are defined ahead of this text.

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 albedo;
layout(location = 3) in vec2 texcoord;

uniform mat4 model, view, projection;
uniform mat3 normal_matrix;
uniform float grid;
uniform vec2 resolution;
uniform vec3 light_direction, ambient, diffuse, fill;

// round() may go either way at a tie, so each rule is spelt out.
vec3 whole(vec3 cells) {
  if (ROUNDING == HALF_AWAY) return sign(cells) * floor(abs(cells) + 0.5);
  if (ROUNDING == HALF_EVEN) return roundEven(cells);
  return floor(cells);
}

// Never w: at 1, it is what lets a matrix translate the point.
vec4 snap_in(int space, vec4 p) {
  if (SNAPS && space == SPACE) p.xyz = whole(p.xyz / grid) * grid;
  return p;
}

void main() {
  vec4 p = snap_in(OBJECT, vec4(position, 1.0));
  p = snap_in(WORLD, model * p);
  p = snap_in(VIEW, view * p);
  p = projection * p;
  if (SNAPS && SPACE == SCREEN && p.w != 0.0) {
    vec2 cell = 2.0 / resolution;
    p.xy = whole(vec3(p.xy / p.w / cell, 0.0)).xy * cell * p.w;
  }

  float facing = dot(normalize(normal_matrix * normal), light_direction);
  vec3 light = ambient + diffuse * max(facing, 0.0) + fill * max(-facing, 0.0);
  emit(p, albedo * light, texcoord);
}
