#include "gpu/user/drawing.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace pixref::gpu {
namespace {

using dialects::Attribute;
using Vec4 = std::array<float, 4>;

Rows rows_of(const BoundDraw& draw) {
  return draw.pass->origin == Origin::top_left ? Rows::top_first : Rows::bottom_first;
}

/// A vertex array that feeds each attribute of a pass by its meaning.
class VertexArray {
 public:
  VertexArray(const LinkedPass& linked, size_t count,
              const std::function<Vec4(Attribute, size_t)>& value)
      : array_(linked.context(), Object::Kind::vertex_array),
        buffer_(linked.context(), Object::Kind::buffer) {
    glBindVertexArray(array_.id());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    std::vector<Vec4> data;
    for (const Variable& attribute : linked.attributes()) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
      const auto* offset = reinterpret_cast<const void*>(data.size() * sizeof(Vec4));
      glEnableVertexAttribArray(attribute.location);
      glVertexAttribPointer(attribute.location, 4, GL_FLOAT, GL_FALSE, 0, offset);
      const Attribute meaning = linked.source().attributes.at(attribute.name);
      for (size_t i = 0; i < count; ++i) data.push_back(value(meaning, i));
    }
    glBufferData(GL_ARRAY_BUFFER, std::ssize(data) * GLsizeiptr{sizeof(Vec4)}, data.data(),
                 GL_STREAM_DRAW);
  }

 private:
  Object array_;
  Object buffer_;
};

Vec4 constant_attribute(Attribute meaning) {
  if (meaning == Attribute::normal) return {0, 0, 1, 0};
  if (meaning == Attribute::tangent) return {1, 0, 0, 1};
  return meaning == Attribute::color ? Vec4{1, 1, 1, 1} : Vec4{0, 0, 0, 1};
}

Vec4 quad_attribute(Attribute meaning, size_t corner, std::array<float, 2> uv_offset) {
  const auto x = static_cast<float>(corner & 1);
  const auto y = static_cast<float>(corner >> 1);
  switch (meaning) {
    case Attribute::position:
      return {2 * x - 1, 2 * y - 1, 0, 1};
    case Attribute::position_y_up:
      return {2 * x - 1, 1 - 2 * y, 0, 1};
    case Attribute::unit_position:
      return {x, y, 0, 1};
    case Attribute::uv:
      return {x + uv_offset[0], y + uv_offset[1], 0, 1};
    default:
      return constant_attribute(meaning);
  }
}

/// Blending and the colour mask, for as long as it lives.
class Blending {
 public:
  explicit Blending(const dialects::Blend& blend) {
    constexpr std::array<GLenum, 11> kFactors = {GL_ZERO,
                                                 GL_ONE,
                                                 GL_SRC_COLOR,
                                                 GL_ONE_MINUS_SRC_COLOR,
                                                 GL_SRC_ALPHA,
                                                 GL_ONE_MINUS_SRC_ALPHA,
                                                 GL_DST_COLOR,
                                                 GL_ONE_MINUS_DST_COLOR,
                                                 GL_DST_ALPHA,
                                                 GL_ONE_MINUS_DST_ALPHA,
                                                 GL_SRC_ALPHA_SATURATE};
    constexpr std::array<GLenum, 5> kOperations = {GL_FUNC_ADD, GL_FUNC_SUBTRACT,
                                                   GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
    const auto factor = [&](dialects::BlendFactor value) {
      return kFactors.at(std::to_underlying(value));
    };
    glEnable(GL_BLEND);
    glBlendFuncSeparate(factor(blend.color.source), factor(blend.color.destination),
                        factor(blend.alpha.source), factor(blend.alpha.destination));
    glBlendEquationSeparate(kOperations.at(std::to_underlying(blend.color.operation)),
                            kOperations.at(std::to_underlying(blend.alpha.operation)));
    glColorMask(blend.mask[0], blend.mask[1], blend.mask[2], blend.mask[3]);
  }
  Blending(const Blending&) = delete;
  Blending& operator=(const Blending&) = delete;
  ~Blending() {
    glDisable(GL_BLEND);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  }
};

/// An rgba32f target that can be bound as an image.
Target storage(Context& context, Size size) {
  Target target(context, size, Format::rgba32f);
  if (context.api() == Api::es) {  // It binds only immutable textures as images.
    target.texture().bind(0, {Filter::nearest});
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, size.width, size.height);
  }
  return target;
}

/// The textures of a draw. Making one may draw or change context, so all are made, then bound.
class Textures {
 public:
  explicit Textures(const BoundDraw& draw) : draw_(draw) {
    Context& context = draw.linked->context();
    for (auto input = draw.inputs.begin(); input != draw.inputs.end(); ++input) {
      const auto sharing = std::ranges::count(draw.inputs.begin(), input, input->surface,
                                              &BoundDraw::Input::surface);
      const Texture* texture =
          &input->surface->texture(context, rows_of(draw), static_cast<int>(sharing));
      if (input->slot->kind == Slot::Kind::image) {
        images_.push_back(storage(context, texture->size()));
        copy(*texture, images_.back());
        texture = &images_.back().texture();
      } else if (input->sampling.mipmaps) {
        texture->generate_mipmaps();
      }
      textures_.push_back(texture);
    }
  }

  /// Uses the program, with all its uniforms set. `output` is a compute stage's image.
  void bind(const Texture* output = nullptr) const {
    const LinkedPass& linked = *draw_.linked;
    linked.use();
    for (const auto& [slot, values] : draw_.uniforms) linked.set(*slot, values);
    int image_unit = 0;
    const auto bind_image = [&](const Slot& slot, const Texture& texture) {
      GLint unit = image_unit++;
      if (linked.context().api() == Api::es) {  // Only the shader's own binding counts there.
        glGetUniformiv(linked.program().id(), slot.variable.location, &unit);
      } else {
        glUniform1i(slot.variable.location, unit);
      }
      glBindImageTexture(unit, texture.id(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA32F);
    };
    for (int unit = 0; const BoundDraw::Input& input : draw_.inputs) {
      if (input.slot->kind == Slot::Kind::image) {
        bind_image(*input.slot, *textures_[unit]);
      } else {
        textures_[unit]->bind(unit, input.sampling);
        glUniform1i(input.slot->variable.location, unit);
      }
      ++unit;
    }
    for (const Slot& slot : linked.slots()) {
      if (output && slot.variable.name == linked.source().output_image) bind_image(slot, *output);
    }
  }

 private:
  const BoundDraw& draw_;
  std::vector<const Texture*> textures_;
  std::list<Target> images_;
};

void draw_vertices(int count) {
  glDrawArrays(count == 4 ? GL_TRIANGLE_STRIP : GL_TRIANGLES, 0, count);
}

/// A stage that works from gl_VertexID expects one triangle, a strip of two, or a list of two.
int find_vertex_count(Context& context, const Textures& textures) {
  constexpr int kSide = 4;
  const Target probe(context, {kSide, kSide}, Format::rgba32f);
  for (const int count : {3, 4, 6}) {
    probe.begin();
    textures.bind();
    draw_vertices(count);
    const Image image = probe.texture().read();
    bool covered = true;
    for (int i = 0; i < kSide * kSide; ++i) covered &= !is_poison(image, i % kSide, i / kSide);
    if (covered) return count;
  }
  return 3;
}

void begin(const Target& target, const Texture* backdrop, const DrawOptions& options) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  if (backdrop != nullptr) return copy(*backdrop, target);
  target.begin(is_float(target.texture().format()) ? Rgba{kNan, kNan, kNan, kNan} : options.poison);
}

void dispatch(const BoundDraw& draw, const Textures& textures, const Texture* backdrop,
              const Target& target, const DrawOptions& options) {
  const Size size = draw.target->size();
  const Target image = storage(draw.linked->context(), size);
  if (backdrop != nullptr || is_float(draw.format)) {
    begin(image, backdrop, options);
  } else {
    image.begin(options.poison);
  }
  textures.bind(&image.texture());

  std::array<GLint, 3> local{};
  glGetProgramiv(draw.linked->program().id(), GL_COMPUTE_WORK_GROUP_SIZE, local.data());
  std::vector<double> groups = draw.groups;
  if (groups.empty()) groups = {1.0 * size.width / local[0], 1.0 * size.height / local[1]};
  groups.resize(3, 1);
  const auto count = [&](int axis) {
    return static_cast<GLuint>(std::clamp(std::ceil(groups[axis]), 0.0, 0x1p31));
  };
  run_phase(options, Phase::draw, [&] { glDispatchCompute(count(0), count(1), count(2)); });
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  copy(image.texture(), target);
}

}  // namespace

void run_phase(const DrawOptions& options, Phase phase, const std::function<void()>& work) {
  if (!options.on_phase) return work();
  glFinish();
  options.on_phase(phase, [&] {
    work();
    glFinish();
  });
}

void execute(const BoundDraw& draw, const DrawOptions& options) {
  const LinkedPass& linked = *draw.linked;
  Context& context = linked.context();
  const Texture* backdrop =
      draw.backdrop ? &draw.backdrop->texture(context, rows_of(draw)) : nullptr;
  std::optional<Textures> uploaded;
  run_phase(options, Phase::upload, [&] { uploaded.emplace(draw); });
  const Textures& textures = uploaded.value();
  const Target& target = draw.target->make_target(context, draw.format, rows_of(draw));
  if (!linked.source().compute.empty()) {
    dispatch(draw, textures, backdrop, target, options);
  } else {
    begin(target, backdrop, options);
    const Size size = draw.target->size();
    const std::array offset = {options.uv_offset[0] / size.width,
                               options.uv_offset[1] / size.height};
    const VertexArray quad(linked, 4, [&](Attribute meaning, size_t corner) {
      return quad_attribute(meaning, corner, offset);
    });
    if (linked.vertex_count == 0) {
      linked.vertex_count = linked.attributes().empty() ? find_vertex_count(context, textures) : 4;
    }
    target.bind();
    textures.bind();
    std::optional<Blending> blending;
    if (draw.pass->pass.blend) blending.emplace(*draw.pass->pass.blend);
    run_phase(options, Phase::draw, [&] { draw_vertices(linked.vertex_count); });
  }
  context.check_errors("drawing " + draw.pass->file);
}

std::vector<Vec4> capture_positions(const BoundDraw& draw, const Vertices& vertices) {
  const LinkedPass& linked = *draw.linked;
  Context& context = linked.context();
  std::vector<Vec4> positions(vertices.positions.size());
  if (positions.empty()) return positions;
  const Textures textures(draw);
  const Target unused(context, {1, 1}, Format::rgba8);  // A draw needs a complete framebuffer.

  bool y_up = false;
  const VertexArray mesh(linked, positions.size(), [&](Attribute meaning, size_t i) -> Vec4 {
    y_up |= meaning == Attribute::position_y_up;
    const auto extended = [](std::array<float, 3> v, float w) { return Vec4{v[0], v[1], v[2], w}; };
    if (meaning <= Attribute::unit_position) return extended(vertices.positions[i], 1);
    if (meaning == Attribute::normal && i < vertices.normals.size())
      return extended(vertices.normals[i], 0);
    if (meaning == Attribute::uv && i < vertices.uvs.size())
      return {vertices.uvs[i][0], vertices.uvs[i][1], 0, 1};
    return constant_attribute(meaning);
  });
  const Object buffer(context, Object::Kind::buffer);
  const GLsizeiptr bytes = std::ssize(positions) * GLsizeiptr{sizeof(Vec4)};
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer.id());
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
  textures.bind();

  glEnable(GL_RASTERIZER_DISCARD);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(positions.size()));
  glEndTransformFeedback();
  glDisable(GL_RASTERIZER_DISCARD);
  const void* mapped = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bytes, GL_MAP_READ_BIT);
  context.check_errors("running the vertex stage of " + draw.pass->file);
  std::memcpy(positions.data(), mapped, bytes);
  glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);

  if (y_up) {
    for (Vec4& position : positions) position[1] = -position[1];
  }
  return positions;
}

}  // namespace pixref::gpu
