#include "gpu/user/surface.h"

#include "core/embedded.h"
#include "gpu/program.h"

namespace pixref::gpu {

EmbeddedFiles copy_shaders();

Target& Surface::make_target(Context& context, Format format, Rows rows) {
  context_ = &context;
  rows_ = rows;
  return target_.emplace(context, size_, format);
}

const Texture& Surface::texture(Context& context, Rows rows, int copy) {
  if (target_ && context_ == &context && rows_ == rows && copy == 0) return target_->texture();
  for (const Upload& upload : uploads_) {
    if (upload.context == &context && upload.rows == rows && upload.copy == copy)
      return upload.texture;
  }
  Texture texture = target_ ? Texture(context, read(), rows) : Texture(context, image_(), rows);
  uploads_.push_back({&context, rows, copy, std::move(texture)});
  return uploads_.back().texture;
}

void copy(const Texture& source, const Target& target) {
  Context& context = source.context();
  const std::string version = context.api() == Api::es ? "#version 300 es\n" : "#version 330\n";
  context
      .program({{GL_VERTEX_SHADER, version + std::string(copy_shaders().at("copy.vert"))},
                {GL_FRAGMENT_SHADER, version + std::string(copy_shaders().at("copy.frag"))}})
      .use();
  source.bind(0, {source.size() == target.texture().size() ? Filter::nearest : Filter::linear});
  target.bind();
  context.draw_triangle();
}

}  // namespace pixref::gpu
