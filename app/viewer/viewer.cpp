#include "app/viewer/viewer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/viewer/sliders.h"
#include "core/formatted.h"
#include "core/text.h"
#include "io/image_file.h"

namespace pixref::app::viewer {
namespace {

constexpr float kPanelEms = 20;
constexpr int kVerdictLines = 5;
constexpr float kDegreesPerPixel = 0.4F;
constexpr float kDegreesPerSecond = 20;
constexpr ImU32 kRed = IM_COL32(255, 115, 115, 255);
constexpr ImU32 kGreen = IM_COL32(115, 230, 140, 255);
constexpr ImU32 kYellow = IM_COL32(255, 208, 77, 255);
constexpr ImU32 kBlue = IM_COL32(102, 166, 255, 255);

void text(const std::string& words, ImU32 color = ImGui::GetColorU32(ImGuiCol_Text)) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  ImGui::TextWrapped("%s", words.c_str());
  ImGui::PopStyleColor();
}

void faint(const std::string& words) { text(words, ImGui::GetColorU32(ImGuiCol_TextDisabled)); }

void begin_pane(const char* name, ImVec2 at, ImVec2 size, ImGuiWindowFlags flags = 0) {
  ImGui::SetNextWindowPos(at);
  ImGui::SetNextWindowSize(size);
  // A background would cost a software driver more than the pictures do.
  ImGui::Begin(name, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                   ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground);
}

}  // namespace

Viewer::Viewer(Window& window, Worker& worker, gpu::DeviceInfo device, Request request)
    : window_(window),
      worker_(worker),
      device_(std::move(device)),
      first_(request),
      request_(std::move(request)) {}

Viewer::Pace Viewer::run() {
  worker_.submit(request_);
  changed_ = false;
  while (window_.begin_frame()) {
    take_snapshot();
    for (const std::string& path : window_.take_dropped()) open(path);
    handle_keys();
    show_controls();
    show_pictures();
    animate();
    if (std::exchange(changed_, false)) {
      refusal_.clear();
      worker_.submit(request_);
    }
    window_.set_title(title());
    window_.end_frame();
  }
  return pace_;
}

void Viewer::take_snapshot() {
  const auto shown = std::exchange(state_, worker_.state()).snapshot;
  const bool is_new = state_.snapshot != shown;
  for (size_t i = 0; is_new && i < state_.snapshot->panes.size(); ++i) {
    if (!state_.snapshot->panes[i].empty()) window_.upload(i, state_.snapshot->panes[i]);
  }
  if (ImGui::IsAnyItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    pace_ = {pace_.seconds + ImGui::GetIO().DeltaTime, pace_.frames + 1,
             pace_.pictures + (is_new ? 1 : 0)};
  }
}

void Viewer::open(const std::string& path) {
  if (io::has_mesh_extension(path)) {
    request_.mesh = {path};
    if (!request_.draws_mesh()) {
      request_.effect.emplace(std::ranges::find_if(catalogue(), &Effect::draws_mesh)->name);
      request_.shader.clear();
    }
  } else if (io::has_image_extension(path) && request_.draws_mesh()) {
    request_.mesh.texture = path;
  } else if (io::has_image_extension(path)) {
    request_.options.inputs = {.names = {path}};
    canvas_.fit();
  } else if (gpu::has_shader_extension(path)) {
    request_.shader = {path};
    request_.drawing.uniforms.clear();
    request_.uniforms.clear();
  } else {
    refusal_ = path + " is not a picture, a mesh or a shader";
    return;
  }
  changed_ = true;
}

void Viewer::handle_keys() {
  if (ImGui::GetIO().WantTextInput) return;
  for (const ImWchar key : ImGui::GetIO().InputQueueCharacters) {
    if (key == '[' || key == ']') step_pass(key == '[' ? -1 : 1);
    if (key == 's')
      layout_ =
          layout_ == Canvas::Layout::swipe ? Canvas::Layout::side_by_side : Canvas::Layout::swipe;
    if (key == 'f') canvas_.fit();
    if (key == ' ') animating_ = !animating_;
    if (key == 'q') window_.close();
  }
}

void Viewer::step_pass(int by) {
  if (!state_.snapshot || state_.snapshot->passes.empty()) return;
  const int last = static_cast<int>(state_.snapshot->passes.size()) - 1;
  const int pass = std::clamp(std::min(request_.pass.value_or(last), last) + by, 0, last);
  request_.pass = pass == last ? std::nullopt : std::optional(pass);
  changed_ = true;
}

/// Turns the model, not the camera: only then do object and world space differ.
void Viewer::turn(ImVec2 degrees) {
  Chain chain = request_.effect.value().chain();
  std::vector<double> angles = chain.links().front().settings.numbers("rotation");
  angles[0] += degrees.y;
  angles[1] += degrees.x;
  for (double& angle : angles) angle = std::round(100 * std::remainder(angle, 360)) / 100;
  chain.set("rotation", to_text(angles));
  request_.effect = request_.effect->with(std::move(chain));
  changed_ = true;
}

void Viewer::animate() {
  const bool timed = state_.snapshot && state_.snapshot->uses_time;
  const bool runs = animating_ && state_.error.empty() && (timed || request_.draws_mesh());
  if (runs && state_.busy) return;
  const double passed = ImGui::GetTime() - std::exchange(animated_until_, ImGui::GetTime());
  if (!runs) return;
  const double seconds = std::min(passed, 0.25);  // The window sleeps while nothing happens.
  if (timed) request_.drawing.time += seconds;
  if (request_.draws_mesh()) turn({static_cast<float>(kDegreesPerSecond * seconds), 0});
  changed_ = true;
}

void Viewer::show_subject() {
  for (const std::string& file : request_.shader) text(std::filesystem::path(file).filename());
  const std::string prefix = request_.shader.empty() ? "" : "against ";
  const std::string name = request_.effect ? request_.effect->name() : "nothing";
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (ImGui::BeginCombo("##effect", (prefix + name).c_str(), ImGuiComboFlags_HeightLargest)) {
    for (const Effect& effect : catalogue()) {
      if (!ImGui::Selectable(effect.name.c_str(), effect.name == name)) continue;
      request_.effect.emplace(effect.name);
      request_.pass.reset();
      changed_ = true;
    }
    ImGui::EndCombo();
  }
  if (request_.effect) {
    Chain chain = request_.effect->chain();
    if (edit_parameters(chain, refusal_)) {
      request_.effect = request_.effect->with(std::move(chain));
      changed_ = true;
    }
  }
  if (state_.snapshot && !state_.snapshot->uniforms.empty()) {
    faint("Uniforms");
    changed_ |= edit_uniforms(state_.snapshot->uniforms, request_);
  }
  if (ImGui::Button("Reset")) {
    if (request_.effect) {
      const bool same = first_.effect && first_.effect->name() == name;
      request_.effect = same ? *first_.effect : parity::Against(name);
    }
    request_.uniforms.clear();
    request_.drawing.time = 0;
    changed_ = true;
  }
  if (request_.draws_mesh() || (state_.snapshot && state_.snapshot->uses_time)) {
    ImGui::SameLine();
    ImGui::Checkbox("Animate (space)", &animating_);
  }
}

void Viewer::show_passes() {
  if (!state_.snapshot || state_.snapshot->passes.size() < 2) return;
  ImGui::Separator();
  faint("Passes ([ and ])");
  const std::vector<std::string>& passes = state_.snapshot->passes;
  const int last = static_cast<int>(passes.size()) - 1;
  const int shown = std::min(request_.pass.value_or(last), last);
  for (int i = 0; i <= last; ++i) {
    if (ImGui::Selectable(formatted("{}  {}", i + 1, passes[i]).c_str(), i == shown))
      step_pass(i - shown);
  }
}

void Viewer::show_options() {
  ImGui::Separator();
  bool swipe = layout_ == Canvas::Layout::swipe;
  if (ImGui::Checkbox("Swipe (s)", &swipe))
    layout_ = swipe ? Canvas::Layout::swipe : Canvas::Layout::side_by_side;
  if (device_.compute && request_.shader.empty() && !request_.draws_mesh()) {
    bool compute = request_.path == gpu::Path::compute;
    ImGui::SameLine();
    changed_ |= ImGui::Checkbox("Compute shaders", &compute);
    request_.path = compute ? gpu::Path::compute : gpu::Path::fragment;
  }
  if (request_.effect && request_.effect->chain().links().size() == 1) {
    const Effect& effect = *request_.effect->chain().links().front().effect;
    ImGui::Separator();
    text(effect.summary + ".");
    faint(effect.formula);
  }
  ImGui::Separator();
  faint(
      formatted("Wheel zooms, drag {}, f fits. Ctrl+click a slider to type. Drop a picture, mesh "
                "or shader here.",
                request_.draws_mesh() ? "turns" : "pans"));
  faint(device_.name + (device_.software ? ", a software driver" : ""));
}

void Viewer::show_controls() {
  begin_pane("controls", {0, 0}, {kPanelEms * ImGui::GetFontSize(), ImGui::GetIO().DisplaySize.y});
  show_subject();
  show_passes();
  show_options();
  ImGui::End();
}

void Viewer::show_pictures() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float left = kPanelEms * ImGui::GetFontSize();
  const float split = screen.y - (error().empty() ? 1 : 1.6F) * kVerdictLines *
                                     ImGui::GetTextLineHeightWithSpacing();
  begin_pane("pictures", {left, 0}, {screen.x - left, split},
             ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  if (const Snapshot* s = state_.snapshot.get()) {
    std::vector<Pane> panes = {
        {s->has_reference ? formatted("CPU  {:.2f} ms", s->cpu_milliseconds) : "Input",
         window_.texture(0)},
        {formatted("GPU  {:.2f} ms", s->gpu_milliseconds), window_.texture(1)}};
    if (s->has_reference) panes.push_back({"Error", window_.texture(2)});
    const Canvas::Input input = canvas_.draw(panes, s->gpu.size(), layout_,
                                             ImGui::GetContentRegionAvail(), request_.draws_mesh());
    if (input.hovered) show_pixel(*input.hovered);
    if (input.orbit.x != 0 || input.orbit.y != 0)
      turn({input.orbit.x * kDegreesPerPixel, input.orbit.y * kDegreesPerPixel});
  }
  ImGui::End();

  begin_pane("verdict", {left, split}, {screen.x - left, screen.y - split});
  show_verdict();
  ImGui::End();
}

void Viewer::show_verdict() const {
  const Snapshot* s = state_.snapshot.get();
  if (!error().empty()) {
    if (s != nullptr) faint("Showing the last good picture.");
    text(error(), kRed);
  } else if (s == nullptr || s->has_reference == !s->result) {
    faint(s == nullptr ? "Drawing…" : "Judged when the settings rest.");
  } else if (!s->result) {
    faint(request_.effect ? "Only the last pass has a reference."
                          : "Choose an effect at the top left to judge this shader against it.");
  } else {
    const parity::Verdict verdict = s->result->verdict;
    text(std::string(to_string(verdict)), verdict == parity::Verdict::pass       ? kGreen
                                          : verdict == parity::Verdict::mismatch ? kRed
                                                                                 : kYellow);
    for (const auto& [meaning, color] :
         {std::pair{"differs", kBlue}, {"undecided", kYellow}, {"outside the envelope", kRed}}) {
      ImGui::SameLine(0, 1.5F * ImGui::GetFontSize());
      ImGui::PushStyleColor(ImGuiCol_Text, color);
      ImGui::Bullet();
      ImGui::PopStyleColor();
      ImGui::TextDisabled("%s", meaning);
    }
    text(join(parity::describe(*s->result), "\n"));
  }
}

void Viewer::show_pixel(Pixel pixel) const {
  const Snapshot& s = *state_.snapshot;
  const auto [x, y] = pixel;
  const bool in_steps = s.gpu.format() == Format::rgba8;
  const auto row = [&](const char* name, const Image& image, bool judged = false) {
    ImGui::TableNextColumn();
    ImGui::TextDisabled("%s", name);
    for (int c = 0; c < 4; ++c) {
      const float value = image.at(x, y)[c];
      const bool wrong = judged && s.envelope &&
                         (s.envelope->flags[y * image.width() + x] & Envelope::kUnbounded) == 0 &&
                         (std::isnan(value) || value < s.envelope->lo.at(x, y)[c] ||
                          value > s.envelope->hi.at(x, y)[c]);
      ImGui::TableNextColumn();
      ImGui::TextColored(ImColor(wrong ? kRed : ImGui::GetColorU32(ImGuiCol_Text)),
                         in_steps ? "%.4g" : "%.7g", in_steps ? 255 * value : value);
    }
  };
  ImGui::BeginTooltip();
  const uint8_t flags = s.envelope ? s.envelope->flags[y * s.gpu.width() + x] : 0;
  ImGui::Text("pixel %d, %d%s", x, y,
              flags == 0                            ? ""
              : (flags & Envelope::kUnbounded) != 0 ? ": any value is right"
                                                    : ": undecided");
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {0.5F * ImGui::GetFontSize(), 1});
  if (ImGui::BeginTable("values", 5)) {
    for (const char* heading : {"", "R", "G", "B", "A"}) {
      ImGui::TableNextColumn();
      ImGui::TextDisabled("%s", heading);
    }
    if (s.cpu.size() == s.gpu.size()) row(s.has_reference ? "CPU" : "input", s.cpu);
    row("GPU", s.gpu, true);
    if (s.envelope) {
      row("at least", s.envelope->lo);
      row("at most", s.envelope->hi);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
  ImGui::EndTooltip();
}

std::string Viewer::title() const {
  const Snapshot* s = state_.snapshot.get();
  std::string title = s != nullptr ? s->title : "";
  if (s != nullptr && request_.pass && *request_.pass < std::ssize(s->passes))
    title += ", pass " + s->passes[*request_.pass];
  if (!error().empty()) {
    title += title.empty() ? "error" : ": error";
  } else if (s != nullptr && s->result && !state_.busy) {
    title += formatted(": {}", to_string(s->result->verdict));
  }
  return title.empty() ? "pixref" : title + " - pixref";
}

}  // namespace pixref::app::viewer
