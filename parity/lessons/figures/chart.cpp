#include "parity/lessons/figures/chart.h"

#include <algorithm>
#include <cmath>

#include "core/formatted.h"
#include "parity/lessons/markup.h"

namespace pixref::parity::lessons::figures {
namespace {

// The plot's edges, in a drawing of 420 by 290.
constexpr double kLeft = 56;
constexpr double kRight = 404;
constexpr double kTop = 14;
constexpr double kBottom = 240;

std::string text(const char* selector, double x, double y, const std::string& words) {
  return tag(selector, {{"x", number(x)}, {"y", number(y)}}, escape_markup(words));
}

}  // namespace

std::string Chart::point(const std::vector<double>& values, size_t index) const {
  const double along = static_cast<double>(index) / std::max<size_t>(values.size() - 1, 1);
  const double up = std::clamp((values[index] - y_.from) / (y_.to - y_.from), 0.0, 1.0);
  return formatted("{:.1f} {:.1f}", std::lerp(kLeft, kRight, along), std::lerp(kBottom, kTop, up));
}

void Chart::add(const std::string& label, const std::string& kind, const std::string& path) {
  const std::string style = formatted("{} series-{}", kind, kind == "bars" ? 0 : ++series_);
  paths_ += tag("path." + style, {{"d", path}});
  const std::string sample = tag("path." + style, {{"d", kind == "dots" ? "M14 6h0" : "M4 6h20"}});
  legend_ += tag("span", tag("svg", {{"viewBox", "0 0 28 12"}}, sample) + phrase(label));
}

void Chart::line(const std::string& label, const std::vector<double>& values) {
  std::string path;
  for (size_t i = 0; i < values.size(); ++i) path += (i == 0 ? "M" : "L") + point(values, i);
  add(label, "line", path);
}

void Chart::dots(const std::string& label, const std::vector<double>& values) {
  std::string path;
  for (size_t i = 0; i < values.size(); ++i) path += "M" + point(values, i) + "h0";
  add(label, "dots", path);
}

void Chart::bars(const std::string& label, const std::vector<double>& lo,
                 const std::vector<double>& hi) {
  std::string path;
  for (size_t i = 0; i < lo.size(); ++i) path += "M" + point(lo, i) + "L" + point(hi, i);
  add(label, "bars", path);
}

std::string Chart::html() const {
  std::string rules;
  std::string labels;
  for (int i = 0; i <= x_.parts; ++i) {
    const double t = static_cast<double>(i) / x_.parts;
    rules += formatted("M{:g} {}V{}", std::lerp(kLeft, kRight, t), kTop, kBottom);
    labels += text("text", std::lerp(kLeft, kRight, t), kBottom + 20,
                   number(std::lerp(x_.from, x_.to, t)));
  }
  for (int i = 0; i <= y_.parts; ++i) {
    const double t = static_cast<double>(i) / y_.parts;
    rules += formatted("M{} {:g}H{}", kLeft, std::lerp(kBottom, kTop, t), kRight);
    labels += text("text.tick", kLeft - 10, std::lerp(kBottom, kTop, t) + 4,
                   number(std::lerp(y_.from, y_.to, t)));
  }
  labels += text("text", (kLeft + kRight) / 2, kBottom + 42, x_.label) +
            text("text.upright", -(kTop + kBottom) / 2, 12, y_.label);
  return tag("figure.chart", tag("svg",
                                 {{"viewBox", "0 0 420 290"},
                                  {"role", "img"},
                                  {"aria-label", y_.label + " against " + x_.label}},
                                 tag("path.rules", {{"d", rules}}) + labels + paths_) +
                                 tag("figcaption", legend_));
}

}  // namespace pixref::parity::lessons::figures
