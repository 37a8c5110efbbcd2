vec4 blurred(sampler2D picture, vec2 at) {
  vec2 offset = vec2(0.7, 0.3) / vec2(textureSize(picture, 0));
  return 0.5 * (texture(picture, at - offset) + texture(picture, at + offset));
}
