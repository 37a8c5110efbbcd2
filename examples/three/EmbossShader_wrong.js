// pixref check --against convolve -p kernel=emboss
// Wrong: it takes v to run downwards, so the light comes from below.
import { Vector2 } from "three";

export const EmbossShader = {
  name: "EmbossShader",
  uniforms: {
    tDiffuse: { value: null },
    resolution: { value: new Vector2() },
    strength: { value: 1.0 },
  },
  vertexShader: /* glsl */ `
    varying vec2 vUv;
    void main() {
      vUv = uv;
      gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    }`,
  fragmentShader: /* glsl */ `
    #include <common>
    uniform sampler2D tDiffuse;
    uniform vec2 resolution;
    uniform float strength;
    varying vec2 vUv;

    vec3 at(float right, float down) {
      return texture2D(tDiffuse, vUv + vec2(right, down) / resolution).rgb;
    }
    vec3 slope(float right, float down) { return at(right, down) - at(-right, -down); }

    void main() {
      vec4 centre = texture2D(tDiffuse, vUv);
      vec3 relief = 2.0 * slope(1.0, 1.0) + slope(1.0, 0.0) + slope(0.0, 1.0);
      gl_FragColor = vec4(saturate(centre.rgb + strength * relief), centre.a);
    }`,
};
