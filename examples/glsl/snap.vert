// pixref check --against vertex-snap -p grid=0.1 -u grid=0.1
#version 330 core
layout(location = 0) in vec3 position;
uniform mat4 model, view, projection;
uniform float grid;

void main() {
  vec3 snapped = round(position / grid) * grid;
  gl_Position = projection * view * model * vec4(snapped, 1.0);
}
