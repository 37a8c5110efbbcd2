// What three.js declares for a ShaderMaterial, in either stage.
uniform mat4 modelMatrix;
uniform mat4 modelViewMatrix;
uniform mat4 projectionMatrix;
uniform mat4 viewMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
const bool isOrthographic = true;

float luminance(const in vec3 rgb) { return dot(rgb, vec3(0.2126, 0.7152, 0.0722)); }

// A pass draws into a render target, for which the renderer converts nothing.
vec4 linearToOutputTexel(vec4 value) { return value; }
