uniform sampler2D source;
uniform float amount;

vec4 shade(ivec2 pixel) {
  vec4 color = fetch(source, pixel);
  // Three dot products, since a mat3 constructor would take these rows for columns.
  vec3 brown = vec3(dot(color.rgb, vec3(0.393, 0.769, 0.189)),
                    dot(color.rgb, vec3(0.349, 0.686, 0.168)),
                    dot(color.rgb, vec3(0.272, 0.534, 0.131)));
  return vec4(mix(color.rgb, brown, amount), color.a);
}
