#include "tests/viewer/screen.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "core/text.h"

// Last, since its macros have everyday names.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace pixref::test {
namespace {

constexpr Size kScreenSize = {1280, 720};

std::string title_of(Display* display, Window window) {
  char* name = nullptr;
  XFetchName(display, window, &name);
  std::string title = name != nullptr ? name : "";
  XFree(name);
  return title;
}

}  // namespace

Child::Child(const std::vector<std::string>& words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(),
                         [](auto& word) { return const_cast<char*>(word.c_str()); });
  if (posix_spawnp(&id_, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0) {
    throw std::runtime_error("cannot run " + words[0]);
  }
}

Child::~Child() {
  if (id_ == 0) return;
  kill(id_, SIGTERM);
  wait();
}

int Child::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

bool eventually(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 600; ++tries) {
    if (condition()) return true;
    usleep(50'000);
  }
  return false;
}

Screen::Screen() {
  // Xvfb picks a free display, and writes its number to the pipe when it is ready.
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
  server_ = std::make_unique<Child>(split("Xvfb -noreset -nolisten tcp -screen 0 " +
                                              to_string(kScreenSize) + "x24 -displayfd " +
                                              std::to_string(ends[1]),
                                          ' '));
  close(ends[1]);
  name_ = ":";
  for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) name_ += digit;
  close(ends[0]);
  display_ = name_ == ":" ? nullptr : XOpenDisplay(name_.c_str());
  if (display_ == nullptr) throw std::runtime_error("Xvfb did not start");
  // A window may go between being listed and being asked for its title.
  XSetErrorHandler([](Display*, XErrorEvent*) { return 0; });
}

Screen::~Screen() { XCloseDisplay(display_); }

void Screen::input(const std::string& script) const {
  if (Child(split("env DISPLAY=" + name_ + " xdotool " + script, ' ')).wait() != 0)
    throw std::runtime_error("xdotool failed");
}

unsigned long Screen::window() const {
  Window root = 0;
  Window parent = 0;
  Window* children = nullptr;
  unsigned count = 0;
  XQueryTree(display_, DefaultRootWindow(display_), &root, &parent, &children, &count);
  Window found = 0;
  for (const Window child : std::span(children, count)) {
    if (title_of(display_, child).contains("pixref")) found = child;
  }
  XFree(children);
  return found;
}

std::string Screen::title() const { return title_of(display_, window()); }

/// The source's side of the XDND protocol, version 5.
void Screen::drop(const std::string& path) const {
  const auto atom = [&](const char* name) {
    return static_cast<long>(XInternAtom(display_, name, False));
  };
  const Window source =
      XCreateSimpleWindow(display_, DefaultRootWindow(display_), 0, 0, 1, 1, 0, 0, 0);
  const auto tell = [&](const char* message, std::array<long, 4> data) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window(),
                                .message_type = static_cast<Atom>(atom(message)),
                                .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::ranges::copy(data, event.xclient.data.l + 1);
    XSendEvent(display_, window(), False, NoEventMask, &event);
  };
  XSetSelectionOwner(display_, atom("XdndSelection"), source, CurrentTime);
  tell("XdndEnter", {5L << 24, atom("text/uri-list")});
  tell("XdndPosition", {0, 600L << 16 | 300, CurrentTime, atom("XdndActionCopy")});
  tell("XdndDrop", {0, CurrentTime});

  XEvent asked{};
  if (!eventually([&] { return XCheckTypedEvent(display_, SelectionRequest, &asked); })) {
    throw std::runtime_error("the window did not take the drop");
  }
  const XSelectionRequestEvent& request = asked.xselectionrequest;
  const std::string uri = "file://" + path + "\r\n";
  XChangeProperty(display_, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  XEvent answer = {.xselection = {.type = SelectionNotify,
                                  .requestor = request.requestor,
                                  .selection = request.selection,
                                  .target = request.target,
                                  .property = request.property,
                                  .time = request.time}};
  XSendEvent(display_, request.requestor, False, NoEventMask, &answer);
  XFlush(display_);
}

Image Screen::capture() const {
  XImage* grabbed = XGetImage(display_, DefaultRootWindow(display_), 0, 0, kScreenSize.width,
                              kScreenSize.height, AllPlanes, ZPixmap);
  Image image(kScreenSize, Format::rgba8);
  auto* rgba = image.row<uint32_t>(0).data();
  for (const uint32_t xrgb :
       std::span(reinterpret_cast<const uint32_t*>(grabbed->data), kScreenSize.pixels())) {
    *rgba++ = std::byteswap(xrgb << 8 | 0xFF);
  }
  XDestroyImage(grabbed);
  return image;
}

}  // namespace pixref::test
