// Stand-ins for the fixed-function inputs of early GLSL, each its name with a prefix.
attribute vec4 pixref_gl_Vertex;
attribute vec4 pixref_gl_MultiTexCoord0;
attribute vec4 pixref_gl_Color;
attribute vec3 pixref_gl_Normal;
uniform mat4 pixref_gl_ModelViewMatrix;
uniform mat4 pixref_gl_ProjectionMatrix;
uniform mat4 pixref_gl_ModelViewProjectionMatrix;
uniform mat3 pixref_gl_NormalMatrix;
uniform mat4 pixref_gl_TextureMatrix[1];

vec4 pixref_ftransform() { return pixref_gl_ModelViewProjectionMatrix * pixref_gl_Vertex; }
