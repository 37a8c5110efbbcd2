#pragma once

#include "app/viewer/canvas.h"
#include "app/viewer/window.h"
#include "app/viewer/worker.h"

namespace pixref::app::viewer {

/// The window's contents: controls on the left, pictures on the right and the verdict under them.
class Viewer {
 public:
  /// What was drawn while a control was being dragged.
  struct Pace {
    double seconds = 0;
    int frames = 0;
    int pictures = 0;
  };

  Viewer(Window& window, Worker& worker, gpu::DeviceInfo device, Request request);

  /// Returns when the window is closed.
  Pace run();

 private:
  void take_snapshot();
  void open(const std::string& path);
  void handle_keys();
  void step_pass(int by);
  void turn(ImVec2 degrees);
  void animate();

  void show_controls();
  void show_subject();
  void show_passes();
  void show_options();
  void show_pictures();
  void show_verdict() const;
  void show_pixel(Pixel pixel) const;
  std::string title() const;
  std::string error() const { return refusal_.empty() ? state_.error : refusal_; }

  Window& window_;
  Worker& worker_;
  gpu::DeviceInfo device_;
  Request first_;
  Request request_;
  bool changed_ = true;
  std::string refusal_;  ///< Of a value that was typed, or a file that was dropped.
  Worker::State state_;

  Canvas canvas_;
  Canvas::Layout layout_ = Canvas::Layout::side_by_side;
  bool animating_ = false;
  double animated_until_ = 0;
  Pace pace_;
};

}  // namespace pixref::app::viewer
