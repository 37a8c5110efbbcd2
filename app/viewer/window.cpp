#include "app/viewer/window.h"

#include <glad/gl.h>
// After glad, which stands in for the system's OpenGL header.
#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <array>
#include <filesystem>
#include <thread>

#include "core/error.h"

namespace pixref::app::viewer {
namespace {

constexpr Size kWindowSize = {1280, 720};
constexpr float kFontPixels = 16;
constexpr double kFrameSeconds = 1.0 / 60;

CannotJudge no_window(std::string_view what) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  return CannotJudge(
      "{} ({}). 'pixref explain EFFECT -o lesson.html' writes a page to step through in a browser",
      what, reason != nullptr ? reason : "no reason given");
}

template <class Function>
Function load(const char* name) {
  return reinterpret_cast<Function>(glfwGetProcAddress(name));
}

void set_style(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  // Latin, Greek, punctuation and mathematical signs, which ImGui's own font lacks.
  static constexpr std::array<ImWchar, 9> kGlyphs = {0x20,   0x17F,  0x370,  0x4FF, 0x2010,
                                                     0x2033, 0x2212, 0x2265, 0};
  if (std::filesystem::exists(PIXREF_FONT)) {
    io.Fonts->AddFontFromFileTTF(PIXREF_FONT, kFontPixels * scale, nullptr, kGlyphs.data());
  }
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {12, 10};
  style.ItemSpacing = {8, 6};
  style.FrameRounding = style.GrabRounding = 3;
  style.Colors[ImGuiCol_PopupBg] = {0.05F, 0.055F, 0.07F, 1};
  style.Colors[ImGuiCol_TextDisabled] = {0.62F, 0.65F, 0.7F, 1};
  style.ScaleAllSizes(scale);
}

}  // namespace

struct Window::Glfw {
  Glfw() {
    if (glfwInit() == GLFW_FALSE) throw no_window("there is no display for the viewer");
  }
  Glfw(const Glfw&) = delete;
  Glfw& operator=(const Glfw&) = delete;
  ~Glfw() { glfwTerminate(); }  // It destroys the window, and the textures with it.
};

/// The window's own functions, since glad's belong to the thread that renders.
struct Window::Gl {
  PFNGLGENTEXTURESPROC generate = load<PFNGLGENTEXTURESPROC>("glGenTextures");
  PFNGLBINDTEXTUREPROC bind = load<PFNGLBINDTEXTUREPROC>("glBindTexture");
  PFNGLTEXPARAMETERIPROC parameter = load<PFNGLTEXPARAMETERIPROC>("glTexParameteri");
  PFNGLTEXIMAGE2DPROC image = load<PFNGLTEXIMAGE2DPROC>("glTexImage2D");
  PFNGLCLEARBUFFERFVPROC clear = load<PFNGLCLEARBUFFERFVPROC>("glClearBufferfv");
  std::vector<GLuint> textures;
};

Window::Window() : glfw_(std::make_unique<Glfw>()) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(kWindowSize.width, kWindowSize.height, "pixref", nullptr, nullptr);
  if (window_ == nullptr) throw no_window("the display gives no OpenGL 3.3 window");
  glfwSetWindowSizeLimits(window_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  gl_ = std::make_unique<Gl>();

  glfwSetWindowUserPointer(window_, this);
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  ImGui::CreateContext();
  set_style(scale);
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

bool Window::begin_frame() {
  // Not every display waits for the next refresh, and a software driver needs the time to render.
  std::this_thread::sleep_for(
      std::chrono::duration<double>(frame_start_ + kFrameSeconds - glfwGetTime()));
  // ImGui shows the effect of an event one frame late, and lays out a new popup in another.
  if (frames_owed_ > 0) {
    glfwPollEvents();
    --frames_owed_;
  } else {
    glfwWaitEvents();
    frames_owed_ = 2;
  }
  frame_start_ = glfwGetTime();
  if (glfwWindowShouldClose(window_) == GLFW_TRUE) return false;
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  ImGui::NewFrame();
  return true;
}

void Window::end_frame() {
  // An event that came while frames were owed is owed its own.
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseWheel != 0 || io.MouseDelta.x != 0 || io.MouseDelta.y != 0 ||
      ImGui::IsMouseClicked(0) || ImGui::IsMouseReleased(0) || !io.InputQueueCharacters.empty())
    frames_owed_ = 2;
  ImGui::Render();
  constexpr std::array kBackground = {0.11F, 0.12F, 0.14F, 1.0F};
  gl_->clear(GL_COLOR, 0, kBackground.data());
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  glfwSwapBuffers(window_);
}

void Window::close() { glfwSetWindowShouldClose(window_, GLFW_TRUE); }

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::wake() { glfwPostEmptyEvent(); }

void Window::upload(size_t slot, const Image& image) {
  while (gl_->textures.size() <= slot) gl_->generate(1, &gl_->textures.emplace_back());
  gl_->bind(GL_TEXTURE_2D, gl_->textures[slot]);
  gl_->parameter(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl_->parameter(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  gl_->parameter(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl_->parameter(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl_->image(GL_TEXTURE_2D, 0, GL_RGBA8, image.width(), image.height(), 0, GL_RGBA,
             GL_UNSIGNED_BYTE, image.bytes().data());
}

ImTextureID Window::texture(size_t slot) const {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's OpenGL back end wants the name as a pointer.
  return reinterpret_cast<ImTextureID>(static_cast<intptr_t>(gl_->textures.at(slot)));
}

}  // namespace pixref::app::viewer
