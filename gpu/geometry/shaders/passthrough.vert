// For vertices that have been through a vertex stage already.

layout(location = 0) in vec4 position;
layout(location = 2) in vec3 lit_color;
layout(location = 3) in vec2 texcoord;

void main() { emit(position, lit_color, texcoord); }
