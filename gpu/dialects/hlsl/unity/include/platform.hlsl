// What Unity's compiler defines for every program. Texture coordinates are OpenGL's, so
// UNITY_UV_STARTS_AT_TOP is not defined. Depth is reversed, as on most of Unity's platforms.
#define UNITY_VERSION 202230
#define SHADER_TARGET 45
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define UNITY_COMPILER_HLSL 1
#define UNITY_REVERSED_Z 1
#define UNITY_NO_DXT5nm 1
