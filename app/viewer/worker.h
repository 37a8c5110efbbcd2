#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "app/viewer/renderer.h"

namespace pixref::app::viewer {

/// Renders on a thread of its own, so that the window answers while a slow effect is drawn. Only
/// the latest request counts. It renders again when one of the request's files is saved.
class Worker {
 public:
  struct State {
    std::shared_ptr<const Snapshot> snapshot;  ///< The last good one, or null.
    std::string error;                         ///< Of the last request, or empty.
    bool busy = false;                         ///< A request has no picture yet.
  };

  /// Both functions are called on the worker's thread. Throws what `open` throws.
  Worker(const std::function<Renderer()>& open, std::function<void()> on_change);

  const gpu::DeviceInfo& device() const { return device_; }

  void submit(Request request);
  State state() const;
  /// Asks the thread to end. False if a shader still holds it after a second.
  bool stop();

 private:
  void serve(Renderer& renderer, const std::stop_token& stop);
  /// False if it failed.
  bool render(Renderer& renderer, const Request& request, bool judged);

  gpu::DeviceInfo device_;
  std::function<void()> on_change_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Request> pending_;
  State state_;
  bool ended_ = false;
  std::jthread thread_;
};

}  // namespace pixref::app::viewer
