// A stand-in for the depth and normal conversions of this chunk. View z is negative.
vec3 packNormalToRGB(const in vec3 n) { return 0.5 * normalize(n) + 0.5; }
vec3 unpackRGBToNormal(const in vec3 rgb) { return 2.0 * rgb - 1.0; }

float viewZToOrthographicDepth(const in float z, const in float near, const in float far) {
  return (-z - near) / (far - near);
}
float orthographicDepthToViewZ(const in float depth, const in float near, const in float far) {
  return -mix(near, far, depth);
}
float viewZToPerspectiveDepth(const in float z, const in float near, const in float far) {
  return far / (far - near) * (1.0 + near / z);
}
float perspectiveDepthToViewZ(const in float depth, const in float near, const in float far) {
  return -near * far / mix(far, near, depth);
}
