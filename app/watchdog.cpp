#include "app/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace pixref::app {
namespace {

using Seconds = std::chrono::duration<double>;

/// Why each shader is refused, by its identity.
using Faults = std::map<size_t, std::string>;

/// From the child, as guarded work begins and ends. A pipe writes so few bytes as one.
struct Message {
  size_t identity;
  size_t begins;
};

int checked(int result) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), "cannot watch the shaders");
  return result;
}

/// Discards standard output and standard error until it is lifted.
class Silence {
 public:
  Silence() = default;
  Silence(const Silence&) = delete;
  Silence& operator=(const Silence&) = delete;
  ~Silence() { lift(); }

  void impose() {
    const int nowhere = checked(open("/dev/null", O_WRONLY | O_CLOEXEC));
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      saved_[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
      dup2(nowhere, stream);
    }
    close(nowhere);
  }

  void lift() {
    const std::scoped_lock lock(mutex_);
    std::fflush(nullptr);
    for (const auto [stream, saved] : saved_) {
      dup2(saved, stream);
      close(saved);
    }
    saved_.clear();
  }

 private:
  std::mutex mutex_;
  std::map<int, int> saved_;
};

/// Tells the parent of guarded work, for as long as it lives.
class Activity {
 public:
  Activity(int pipe, size_t identity) : pipe_(pipe), identity_(identity) { send(true); }
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity() { send(false); }

 private:
  void send(bool begins) const {
    const Message message{identity_, begins ? 1U : 0U};
    while (write(pipe_, &message, sizeof message) < 0 && errno == EINTR) {
    }
  }

  int pipe_;
  size_t identity_;
};

/// `newest` are the faults that ended the run before this one.
int run_child(int pipe, const Faults& faults, const Faults& newest,
              const std::function<int(const gpu::Guard&)>& command) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Silence silence;
  if (!newest.empty()) silence.impose();
  return command([&](const std::string& name, size_t identity, const std::function<void()>& work) {
    if (newest.contains(identity)) silence.lift();
    if (const auto fault = faults.find(identity); fault != faults.end()) {
      throw CannotJudge("{} {}", name, fault->second);
    }
    const Activity activity(pipe, identity);
    work();
  });
}

struct Outcome {
  int status = 0;  ///< From waitpid.
  Faults faults;
};

Outcome watch(pid_t child, int pipe, double limit) {
  // Time is counted in short slices, so that a while spent suspended is not held against a shader.
  constexpr std::chrono::milliseconds kSlice{50};
  std::multimap<size_t, Seconds> running;
  Outcome outcome;
  for (auto then = std::chrono::steady_clock::now(); outcome.faults.empty();) {
    pollfd watched{pipe, POLLIN, 0};
    const bool ready =
        poll(&watched, 1, running.empty() ? -1 : static_cast<int>(kSlice.count())) > 0;
    const auto now = std::chrono::steady_clock::now();
    const Seconds passed = std::min<Seconds>(now - std::exchange(then, now), 4 * kSlice);
    for (auto& [identity, spent] : running) {
      spent += passed;
      if (ready || spent.count() <= limit) continue;
      outcome.faults[identity] = formatted(
          "did not finish within {:g} s; look for an endless loop, or raise --timeout", limit);
    }
    if (!ready) continue;
    Message message{};
    if (read(pipe, &message, sizeof message) != sizeof message) break;  // The child has ended.
    if (message.begins != 0) {
      running.emplace(message.identity, 0);
    } else {
      running.erase(running.find(message.identity));
    }
  }
  if (!outcome.faults.empty()) kill(child, SIGKILL);
  checked(waitpid(child, &outcome.status, 0));

  const std::set crashes = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE, SIGTRAP, SIGKILL};
  const int signal = WIFSIGNALED(outcome.status) ? WTERMSIG(outcome.status) : 0;
  if (outcome.faults.empty() && crashes.contains(signal)) {
    for (const auto& entry : running) {
      outcome.faults[entry.first] =
          signal == SIGKILL
              ? "was killed, as happens when memory runs out"
              : formatted("crashed the driver ({}); try another --device", strsignal(signal));
    }
  }
  return outcome;
}

}  // namespace

int supervise(double seconds, const std::function<int(const gpu::Guard&)>& command) {
  std::signal(SIGCHLD, SIG_DFL);  // If it were inherited as ignored, waitpid would fail.
  Faults faults;
  for (Faults newest;;) {
    std::array<int, 2> ends{};
    checked(pipe2(ends.data(), O_CLOEXEC));
    std::fflush(nullptr);
    const pid_t child = checked(fork());
    close(ends[child == 0 ? 0 : 1]);
    if (child == 0) return run_child(ends[1], faults, newest, command);

    const Outcome outcome = watch(child, ends[0], seconds);
    close(ends[0]);
    if (outcome.faults.empty()) {
      if (WIFEXITED(outcome.status)) return WEXITSTATUS(outcome.status);
      std::raise(WTERMSIG(outcome.status));
      return 128 + WTERMSIG(outcome.status);
    }
    newest = outcome.faults;
    faults.insert(newest.begin(), newest.end());
  }
}

}  // namespace pixref::app
