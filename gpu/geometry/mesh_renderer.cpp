#include "gpu/geometry/mesh_renderer.h"

#include <algorithm>
#include <bit>
#include <glm/matrix.hpp>
#include <map>
#include <optional>

#include "core/embedded.h"
#include "gpu/program.h"
#include "gpu/texture.h"

namespace pixref::gpu {

EmbeddedFiles geometry_shader_files();

namespace {

/// An OpenGL capability that is on for a while.
class Enabled {
 public:
  explicit Enabled(GLenum capability, bool wanted = true) : capability_(capability) {
    if (wanted) glEnable(capability);
  }
  Enabled(const Enabled&) = delete;
  Enabled& operator=(const Enabled&) = delete;
  ~Enabled() { glDisable(capability_); }

 private:
  GLenum capability_;
};

/// The locations that the vertex shaders declare.
enum Attribute : GLuint { kPosition, kNormal, kColor, kUv };

/// Vertices on the device, laid out as the struct is.
class VertexArray {
 public:
  template <class V>
  VertexArray(Context& context, std::span<const V> vertices)
      : array_(context, Object::Kind::vertex_array), buffer_(context, Object::Kind::buffer) {
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, vertices.size_bytes(), vertices.data(), GL_STATIC_DRAW);
    const auto describe = [](Attribute attribute, size_t bytes, size_t offset) {
      glEnableVertexAttribArray(attribute);
      glVertexAttribPointer(attribute, bytes / sizeof(float), GL_FLOAT, GL_FALSE, sizeof(V),
                            buffer_offset(offset));
    };
    describe(kPosition, sizeof(V::position), offsetof(V, position));
    describe(kColor, sizeof(V::color), offsetof(V, color));
    describe(kUv, sizeof(V::uv), offsetof(V, uv));
    if constexpr (std::same_as<V, Vertex>) {
      describe(kNormal, sizeof(V::normal), offsetof(V, normal));
    }
  }

  void bind() const { glBindVertexArray(array_.id()); }

  /// OpenGL takes an offset into a buffer as a pointer.
  static const void* buffer_offset(size_t bytes) { return std::bit_cast<const void*>(bytes); }

 private:
  Object array_;
  Object buffer_;
};

/// A colour target with a float depth buffer.
class DepthTarget {
 public:
  DepthTarget(Context& context, Size size, Format format)
      : color_(context, size, format), depth_(context, Object::Kind::renderbuffer) {
    glBindRenderbuffer(GL_RENDERBUFFER, depth_.id());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, size.width, size.height);
    color_.bind();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth_.id());
    context.check_errors("making a depth buffer");
  }

  bool is(Size size, Format format) const {
    return color_.texture().size() == size && color_.texture().format() == format;
  }

  void begin(glm::vec3 background) const {
    color_.begin({background.r, background.g, background.b, 1});
    const float far = 1;
    glClearBufferfv(GL_DEPTH, 0, &far);
  }

  Frame read() const {
    const Size size = color_.texture().size();
    Frame frame{color_.texture().read(Rows::bottom_first), Image(size, Format::r32f)};
    color_.bind();
    glReadPixels(0, 0, size.width, size.height, GL_DEPTH_COMPONENT, GL_FLOAT,
                 frame.depth.bytes().data());
    depth_.context().check_errors("reading back a depth buffer");
    for (int y = 0; y < size.height / 2; ++y) {
      std::ranges::swap_ranges(frame.depth.row<float>(y),
                               frame.depth.row<float>(size.height - 1 - y));
    }
    return frame;
  }

 private:
  Target color_;
  Object depth_;
};

/// The outputs that transform feedback records, in the order of ShadedVertex.
void choose_feedback(GLuint program) {
  constexpr std::array kNames = {"gl_Position", "color", "uv"};
  static_assert(sizeof(ShadedVertex) == (4 + 3 + 2) * sizeof(float));
  glTransformFeedbackVaryings(program, kNames.size(), kNames.data(), GL_INTERLEAVED_ATTRIBS);
}

void set_uniforms(const Program& program, const Shot& shot) {
  const auto set = [&](std::string_view name, const auto& value) {
    const auto floats = std::bit_cast<std::array<float, sizeof(value) / sizeof(float)>>(value);
    program.set(name, std::vector<double>(floats.begin(), floats.end()));
  };
  set("model", shot.model);
  set("view", shot.view);
  set("projection", shot.projection);
  set("normal_matrix", glm::transpose(glm::inverse(glm::mat3(shot.model))));
  program.set("grid", {shot.snap.grid});
  set("resolution", shot.snap.resolution);
  set("light_direction", shot.light.direction);
  set("ambient", shot.light.ambient);
  set("diffuse", shot.light.diffuse);
  set("fill", shot.light.fill);
}

}  // namespace

class MeshRenderer::State {
 public:
  explicit State(Context& context)
      : context_(context),
        indices_(context, Object::Kind::buffer),
        white_(context, Image({1, 1}, Format::rgba8, {1, 1, 1, 1})) {}

  void load(const Mesh& mesh) {
    vertices_.emplace(context_, std::span(mesh.vertices));
    vertex_count_ = mesh.vertices.size();
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::span(mesh.triangles).size_bytes(),
                 mesh.triangles.data(), GL_STATIC_DRAW);
    context_.check_errors("uploading a mesh");
    parts_ = mesh.parts;
    textures_.clear();
    for (const Image& image : mesh.textures) textures_.emplace_back(context_, image);
  }

  std::vector<ShadedVertex> capture(const Shot& shot) {
    std::vector<ShadedVertex> shaded(vertex_count_);
    if (shaded.empty()) return shaded;
    const size_t bytes = std::span(shaded).size_bytes();
    const Target unused(context_, {1, 1}, Format::rgba8);  // Every draw needs a framebuffer.
    const Object buffer(context_, Object::Kind::buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer.id());
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
    use_program("vertex_snap.vert", shot);
    vertices_->bind();
    const Enabled discard(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, shaded.size());
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, bytes, shaded.data());
    context_.check_errors("capturing vertices");
    return shaded;
  }

  const DepthTarget& draw(const Shot& shot, Format format) {
    use_program("vertex_snap.vert", shot);
    return draw_parts(vertices_.value(), shot, format);
  }

  const DepthTarget& draw(std::span<const ShadedVertex> shaded, const Shot& shot, Format format) {
    if (shaded.size() != vertex_count_) {
      throw InputError("{} shaded vertices cannot stand for a mesh of {}", shaded.size(),
                       vertex_count_);
    }
    use_program("passthrough.vert", shot);
    return draw_parts(VertexArray(context_, shaded), shot, format);
  }

 private:
  /// The choices are compiled in, as an engine's shader variants are.
  void use_program(std::string_view vertex_shader, const Shot& shot) {
    const EmbeddedFiles files = geometry_shader_files();
    const auto header = formatted("#version 330 core\n#define AFFINE {:d}\n",
                                  shot.mapping == Shot::Mapping::affine);
    const std::vector<ShaderSource> sources = {
        {GL_VERTEX_SHADER,
         formatted("{}#define SNAPS {}\n#define SPACE {}\n#define ROUNDING {}\n{}{}", header,
                   shot.snap.grid > 0, std::to_underlying(shot.snap.space),
                   std::to_underlying(shot.snap.rounding), files.at("outputs.glsl"),
                   files.at(vertex_shader))},
        {GL_FRAGMENT_SHADER, formatted("{}#define TEXTURED {}\n{}", header, !textures_.empty(),
                                       files.at("surface.frag"))}};
    set_uniforms(programs_.try_emplace(sources, context_, sources, choose_feedback).first->second,
                 shot);
  }

  const DepthTarget& draw_parts(const VertexArray& vertices, const Shot& shot, Format format) {
    if (!target_ || !target_->is(shot.size, format)) target_.emplace(context_, shot.size, format);
    target_->begin(shot.background);
    vertices.bind();
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
    const Enabled depth_test(GL_DEPTH_TEST);
    const Enabled culling(GL_CULL_FACE, shot.cull != Shot::Cull::none);
    glCullFace(shot.cull == Shot::Cull::front ? GL_FRONT : GL_BACK);
    const Sampling sampling{
        .filter = shot.filter == Shot::Filter::linear ? Filter::linear : Filter::nearest,
        .edge = Edge::repeat};
    for (const Mesh::Part& part : parts_) {
      (part.texture == kNoTexture ? white_ : textures_.at(part.texture)).bind(0, sampling);
      glDrawElements(GL_TRIANGLES, 3 * part.count, GL_UNSIGNED_INT,
                     VertexArray::buffer_offset(part.first * sizeof(Triangle)));
    }
    glFinish();
    context_.check_errors("drawing a mesh");
    return *target_;
  }

  Context& context_;
  Object indices_;
  Texture white_;
  std::optional<VertexArray> vertices_;
  size_t vertex_count_ = 0;
  std::vector<Mesh::Part> parts_;
  std::vector<Texture> textures_;
  std::optional<DepthTarget> target_;
  std::map<std::vector<ShaderSource>, Program> programs_;
};

MeshRenderer::MeshRenderer(Device& device) : state_(std::make_unique<State>(device.context())) {}
MeshRenderer::~MeshRenderer() = default;

void MeshRenderer::load(const Mesh& mesh) { state_->load(mesh); }

std::vector<ShadedVertex> MeshRenderer::capture(const Shot& shot) { return state_->capture(shot); }

Frame MeshRenderer::draw(const Shot& shot, Format format) {
  return state_->draw(shot, format).read();
}

Frame MeshRenderer::draw(std::span<const ShadedVertex> shaded, const Shot& shot, Format format) {
  return state_->draw(shaded, shot, format).read();
}

void MeshRenderer::draw_unread(const Shot& shot, Format format) { state_->draw(shot, format); }

}  // namespace pixref::gpu
