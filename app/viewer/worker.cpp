#include "app/viewer/worker.h"

#include <chrono>
#include <future>
#include <utility>

namespace pixref::app::viewer {
namespace {

/// How long a request must stand before it is judged, and how often files are looked at.
constexpr std::chrono::milliseconds kPause(100);

}  // namespace

Worker::Worker(const std::function<Renderer()>& open, std::function<void()> on_change)
    : on_change_(std::move(on_change)) {
  std::promise<gpu::DeviceInfo> promise;
  std::future<gpu::DeviceInfo> device = promise.get_future();
  thread_ =
      std::jthread([this, &open, opened = std::move(promise)](const std::stop_token& stop) mutable {
        std::optional<Renderer> renderer;
        try {
          renderer.emplace(open());
        } catch (...) {
          opened.set_exception(std::current_exception());
          return;
        }
        opened.set_value(renderer->device());
        serve(*renderer, stop);
      });
  device_ = device.get();
}

void Worker::submit(Request request) {
  const std::scoped_lock lock(mutex_);
  pending_ = std::move(request);
  state_.busy = true;
  changed_.notify_all();
}

Worker::State Worker::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool Worker::stop() {
  thread_.request_stop();
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::seconds(1), [&] { return ended_; });
}

bool Worker::render(Renderer& renderer, const Request& request, bool judged) {
  std::shared_ptr<const Snapshot> snapshot;
  std::string error;
  try {
    snapshot = std::make_shared<Snapshot>(renderer.render(request, judged));
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  {
    const std::scoped_lock lock(mutex_);
    state_ = {snapshot ? snapshot : state_.snapshot, error, pending_.has_value()};
  }
  on_change_();
  return snapshot != nullptr;
}

void Worker::serve(Renderer& renderer, const std::stop_token& stop) {
  std::optional<Request> request;
  bool unjudged = false;
  while (true) {
    std::unique_lock lock(mutex_);
    const bool is_new = changed_.wait_for(lock, stop, kPause, [&] { return pending_.has_value(); });
    if (stop.stop_requested()) break;
    if (is_new) request = std::exchange(pending_, std::nullopt);
    lock.unlock();
    if (renderer.files_changed() || is_new) {
      unjudged = render(renderer, request.value(), false);
    } else if (std::exchange(unjudged, false)) {
      render(renderer, request.value(), true);
    }
  }

  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

}  // namespace pixref::app::viewer
