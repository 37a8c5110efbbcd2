// What Shadertoy declares. Only what a shader uses is added to it.
uniform vec3 iResolution;
uniform float iTime;
uniform float iGlobalTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform sampler2D iChannel0;
uniform sampler2D iChannel1;
uniform sampler2D iChannel2;
uniform sampler2D iChannel3;

uniform vec2 pixref_offset;
uniform bool pixref_last;
out vec4 pixref_color;

void main() {
  mainImage(pixref_color, gl_FragCoord.xy + pixref_offset);
  // The Image tab is opaque; a buffer keeps its alpha.
  if (pixref_last) pixref_color.a = 1.0;
}
