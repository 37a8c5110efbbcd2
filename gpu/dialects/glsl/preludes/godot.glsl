// Godot's built-ins for canvas_item shaders. Only what a stage uses is added to it.
const float PI = 3.14159265358979;
const float TAU = 6.28318530717959;
const float E = 2.71828182845905;
const bool AT_LIGHT_PASS = false;
const mat4 MODEL_MATRIX = mat4(1.0);
const mat4 CANVAS_MATRIX = mat4(1.0);
const vec4 REGION_RECT = vec4(0.0, 0.0, 1.0, 1.0);
const vec4 INSTANCE_CUSTOM = vec4(0.0);
const int INSTANCE_ID = 0;

uniform sampler2D TEXTURE;
uniform float TIME;
uniform vec2 TEXTURE_PIXEL_SIZE;
uniform vec2 SCREEN_PIXEL_SIZE;
uniform mat4 SCREEN_MATRIX;
uniform vec2 pixref_size;
uniform vec2 pixref_offset;

vec2 VERTEX;
vec2 UV;
vec4 COLOR;
vec2 SCREEN_UV;
vec4 FRAGCOORD;
float POINT_SIZE = 1.0;
vec3 NORMAL = vec3(0.0, 0.0, 1.0);
vec3 NORMAL_MAP = vec3(0.5, 0.5, 1.0);
float NORMAL_MAP_DEPTH = 1.0;
