// A stand-in for this chunk: the transfer functions of IEC 61966-2-1.
vec4 LinearTransferOETF(in vec4 value) { return value; }

vec4 sRGBTransferEOTF(in vec4 value) {
  vec3 curve = pow((value.rgb + 0.055) / 1.055, vec3(2.4));
  return vec4(mix(value.rgb / 12.92, curve, vec3(greaterThan(value.rgb, vec3(0.04045)))), value.a);
}

vec4 sRGBTransferOETF(in vec4 value) {
  vec3 curve = 1.055 * pow(max(value.rgb, 0.0), vec3(1.0 / 2.4)) - 0.055;
  return vec4(mix(value.rgb * 12.92, curve, vec3(greaterThan(value.rgb, vec3(0.0031308)))), value.a);
}

// What earlier releases had in their place.
const float GAMMA_FACTOR = 2.0;
vec4 GammaToLinear(in vec4 value, in float gamma) { return vec4(pow(value.rgb, vec3(gamma)), value.a); }
vec4 LinearToGamma(in vec4 value, in float gamma) { return GammaToLinear(value, 1.0 / gamma); }
vec4 sRGBToLinear(in vec4 value) { return sRGBTransferEOTF(value); }
vec4 LinearTosRGB(in vec4 value) { return sRGBTransferOETF(value); }
