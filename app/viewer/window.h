#pragma once

#include <imgui.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/image.h"

struct GLFWwindow;

namespace pixref::app::viewer {

/// A GLFW window with Dear ImGui in it. Its OpenGL context only shows pictures; those under test
/// are drawn on a gpu::Device. There can be one at a time, on the main thread.
class Window {
 public:
  /// Throws CannotJudge if there is no display.
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Sleeps until there is something to draw. False once the window is closed.
  bool begin_frame();
  void end_frame();
  void close();
  void set_title(const std::string& title);
  /// Ends the sleep of begin_frame, from any thread.
  static void wake();

  /// The paths that were dropped on the window since the last call.
  std::vector<std::string> take_dropped() { return std::exchange(dropped_, {}); }

  /// Replaces the texture numbered `slot`. Its pixels must be rgba8.
  void upload(size_t slot, const Image& image);
  ImTextureID texture(size_t slot) const;

 private:
  struct Glfw;
  struct Gl;

  std::unique_ptr<Glfw> glfw_;
  std::unique_ptr<Gl> gl_;
  GLFWwindow* window_ = nullptr;
  std::vector<std::string> dropped_;
  std::string title_;
  int frames_owed_ = 2;
  double frame_start_ = 0;
};

}  // namespace pixref::app::viewer
