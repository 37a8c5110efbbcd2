#include "gpu/context.h"

#include <glad/egl.h>

#include "core/error.h"
#include "gpu/kernel.h"
#include "gpu/program.h"

namespace pixref::gpu {
namespace {

EGLenum egl_api(Api api) { return api == Api::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API; }

/// Asks for each version, newest first, because NVIDIA's driver gives no more than is asked for.
EGLContext create_context(EGLDisplay display, Api api) {
  const std::vector<EGLint> versions =
      api == Api::es ? std::vector{32, 31, 30} : std::vector{46, 45, 44, 43, 42, 41, 40, 33};
  eglBindAPI(egl_api(api));
  for (const EGLint version : versions) {
    std::vector<EGLint> attributes = {EGL_CONTEXT_MAJOR_VERSION, version / 10,
                                      EGL_CONTEXT_MINOR_VERSION, version % 10};
    if (api != Api::es) {
      attributes.insert(attributes.end(),
                        {EGL_CONTEXT_OPENGL_PROFILE_MASK,
                         api == Api::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                          : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT});
    }
    attributes.push_back(EGL_NONE);
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context != EGL_NO_CONTEXT) return context;
  }
  constexpr std::array kNames = {"3.3", "3.3 compatibility", "ES 3"};
  throw CannotJudge("the driver gives no OpenGL {} context (EGL error {:#x})",
                    kNames.at(std::to_underlying(api)), eglGetError());
}

/// Makes a context current for a while, then the one that was. It cannot throw.
class Visit {
 public:
  Visit(EGLDisplay display, EGLContext context, Api api) : visited_(display) {
    if (context == context_) return;
    switched_ = true;
    eglBindAPI(egl_api(api));
    entered_ = eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE;
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() {
    if (!switched_) return;
    eglBindAPI(api_);
    eglMakeCurrent(context_ == EGL_NO_CONTEXT ? visited_ : display_, EGL_NO_SURFACE, EGL_NO_SURFACE,
                   context_);
  }

  bool entered() const { return entered_; }

 private:
  EGLDisplay visited_;
  EGLDisplay display_ = eglGetCurrentDisplay();
  EGLContext context_ = eglGetCurrentContext();
  EGLenum api_ = eglQueryAPI();
  bool switched_ = false;
  bool entered_ = true;
};

bool has_debug_output() { return glDebugMessageControl != nullptr; }

}  // namespace

int get_integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

Context::Context(void* display, Api api)
    : display_(display), handle_(create_context(display, api)), api_(api) {
  make_current();
  // EGL's function addresses hold for every context, so each load only adds to those known.
  const int loaded = (api == Api::es ? gladLoadGLES2 : gladLoadGL)(eglGetProcAddress);
  version_ = 100 * GLAD_VERSION_MAJOR(loaded) + 10 * GLAD_VERSION_MINOR(loaded);

  glDisable(GL_DITHER);
  if (api != Api::es) glEnable(GL_FRAMEBUFFER_SRGB);  // OpenGL ES always encodes.
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glGenVertexArrays(1, &empty_vertex_array_);
  if (has_debug_output()) {
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, nullptr,
                          GL_TRUE);
  }
  glGetError();  // A driver without debug output has just said so.
}

Context::~Context() {
  programs_.clear();
  if (eglGetCurrentContext() == handle_) release();
  eglDestroyContext(display_, handle_);
}

void Context::make_current() const {
  if (eglGetCurrentContext() == handle_) return;
  eglBindAPI(egl_api(api_));
  if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, handle_) == EGL_FALSE) {
    throw CannotJudge("the OpenGL context cannot be used (EGL error {:#x})", eglGetError());
  }
}

void Context::release() const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void Context::check_errors(std::string_view doing) const {
  make_current();
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  std::string reason = error == GL_OUT_OF_MEMORY ? "out of memory; try a smaller image"
                                                 : formatted("error {:#x}", error);
  std::string message(4096, '\0');
  for (int i = 0;
       has_debug_output() && glGetDebugMessageLog(1, message.size(), nullptr, nullptr, nullptr,
                                                  nullptr, nullptr, message.data()) > 0;
       ++i) {
    if (i == 0) reason += formatted(" ({})", message.c_str());
  }
  throw CannotJudge("OpenGL failed while {}: {}", doing, reason);
}

Program& Context::program(const std::vector<ShaderSource>& sources) {
  make_current();
  auto found = programs_.find(sources);
  if (found == programs_.end()) {
    found = programs_.emplace(sources, std::make_unique<Program>(*this, sources)).first;
  }
  return *found->second;
}

void Context::draw_triangle() const {
  make_current();
  glBindVertexArray(empty_vertex_array_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Context::expect_height(int height) {
  const int before = std::exchange(height_, height);
  if (before == 0 || before == height) return;
  const auto in_use = static_cast<GLuint>(get_integer(GL_CURRENT_PROGRAM));
  const std::string idle = formatted("#version {}\n{}", api_ == Api::es ? "300 es" : "330",
                                     shader_files().at("frame/idle.glsl"));
  program({{GL_VERTEX_SHADER, idle}, {GL_FRAGMENT_SHADER, idle}}).use();
  glEnable(GL_RASTERIZER_DISCARD);
  draw_triangle();
  glDisable(GL_RASTERIZER_DISCARD);
  // A program that was deleted while in use has now gone.
  if (glIsProgram(in_use) == GL_TRUE) glUseProgram(in_use);
}

Object::Object(Context& context, Kind kind, GLenum stage) : context_(&context), kind_(kind) {
  context.make_current();
  // clang-format off
  switch (kind) {
    case Kind::buffer: glGenBuffers(1, &id_); break;
    case Kind::framebuffer: glGenFramebuffers(1, &id_); break;
    case Kind::program: id_ = glCreateProgram(); break;
    case Kind::query: glGenQueries(1, &id_); break;
    case Kind::renderbuffer: glGenRenderbuffers(1, &id_); break;
    case Kind::sampler: glGenSamplers(1, &id_); break;
    case Kind::shader: id_ = glCreateShader(stage); break;
    case Kind::texture: glGenTextures(1, &id_); break;
    case Kind::vertex_array: glGenVertexArrays(1, &id_); break;
  }
  // clang-format on
}

Object::~Object() {
  if (id_ == 0) return;
  const Visit visit(context_->display_, context_->handle_, context_->api_);
  if (!visit.entered()) return;
  // clang-format off
  switch (kind_) {
    case Kind::buffer: glDeleteBuffers(1, &id_); break;
    case Kind::framebuffer: glDeleteFramebuffers(1, &id_); break;
    case Kind::program: glDeleteProgram(id_); break;
    case Kind::query: glDeleteQueries(1, &id_); break;
    case Kind::renderbuffer: glDeleteRenderbuffers(1, &id_); break;
    case Kind::sampler: glDeleteSamplers(1, &id_); break;
    case Kind::shader: glDeleteShader(id_); break;
    case Kind::texture: glDeleteTextures(1, &id_); break;
    case Kind::vertex_array: glDeleteVertexArrays(1, &id_); break;
  }
  // clang-format on
}

}  // namespace pixref::gpu
