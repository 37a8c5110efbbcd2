#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "core/image.h"

struct _XDisplay;  // NOLINT(bugprone-reserved-identifier): Xlib's own name for Display.

namespace pixref::test {

/// A child process, which is stopped when this goes.
class Child {
 public:
  explicit Child(const std::vector<std::string>& words);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Its exit status.
  int wait();

 private:
  pid_t id_ = 0;
};

/// Whether `condition` comes true within half a minute.
bool eventually(const std::function<bool()>& condition);

/// An X server of the test's own, with no window manager, so that a window opens at (0, 0).
class Screen {
 public:
  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// For DISPLAY.
  const std::string& name() const { return name_; }
  /// Sends real input events; `script` is xdotool's arguments.
  void input(const std::string& script) const;
  /// Drops a file on the window, as a file manager does.
  void drop(const std::string& path) const;

  /// Of the window whose title has "pixref" in it, or empty.
  std::string title() const;
  Image capture() const;

 private:
  unsigned long window() const;

  std::unique_ptr<Child> server_;
  std::string name_;
  _XDisplay* display_ = nullptr;
};

}  // namespace pixref::test
