attribute vec3 position;
attribute vec3 normal;
attribute vec2 uv;
