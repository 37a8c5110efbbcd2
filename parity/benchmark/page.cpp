// The HTML page. Its charts are inline SVG, so it needs no script.

#include <algorithm>
#include <cmath>
#include <map>

#include "core/embedded.h"
#include "core/formatted.h"
#include "core/markup.h"
#include "parity/benchmark/output.h"

namespace pixref::parity::benchmark {

EmbeddedFiles page_files();

namespace {

constexpr double kChartWidth = 520;

double longest_time(const Measurement& m) {
  return std::max(m.time->median, m.transfers ? m.transfers->total.median : 0);
}

std::string text_at(double x, double y, std::string_view anchor, std::string_view text) {
  return formatted(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                   escape_markup(text));
}

std::string svg(double height, std::string_view description, const std::string& content) {
  return formatted(R"(<svg viewBox="0 0 {} {}" role="img" aria-label="{}">{}</svg>)", kChartWidth,
                   height, description, content);
}

/// A file's name without its folder, cut to fit beside a chart.
std::string short_label(const Measurement& m) {
  const std::string label = m.label();
  const std::string name = label.substr(label.rfind('/') + 1);
  size_t length = std::min<size_t>(name.size(), 15);
  while (length < name.size() && (name[length] & 0xC0) == 0x80) ++length;  // A whole UTF-8 letter.
  return name.substr(0, length);
}

/// For one size: a bar for each backend.
std::string bar_chart(const std::vector<Measurement>& timed) {
  constexpr double kLeft = 110;
  constexpr double kRow = 26;
  const double scale =
      (kChartWidth - kLeft - 130) / longest_time(std::ranges::max(timed, {}, longest_time));
  std::string content;
  double top = 0;
  for (const Measurement& m : timed) {
    const auto bar = [&](std::string_view kind, double milliseconds) {
      return formatted(R"(<rect class="{}" x="{}" y="{}" width="{:.1f}" height="18"/>)", kind,
                       kLeft, top + 3, std::max(1.0, milliseconds * scale));
    };
    std::string figure = format_milliseconds(m.time->median);
    if (m.transfers) figure += " / " + format_milliseconds(m.transfers->total.median);
    content +=
        formatted(R"(<g class="{}">{}{}{}{}</g>)", to_string(m.backend),
                  text_at(kLeft - 8, top + 16, "end", short_label(m)),
                  bar("transfers", longest_time(m)), bar("draw", m.time->median),
                  text_at(kLeft + longest_time(m) * scale + 6, top + 16, "start", figure + " ms"));
    top += kRow;
  }
  return svg(top, "Time of each backend", content);
}

/// From values to a coordinate, on a logarithmic scale.
struct Axis {
  double least, most, from, to;

  double operator()(double value) const {
    return std::lerp(from, to, std::log(value / least) / std::log(most / least));
  }
};

constexpr double kPlotLeft = 64;
constexpr double kPlotRight = kChartWidth - 120;
constexpr double kPlotTop = 12;
constexpr double kPlotBottom = 290;

std::string grid(const std::map<double, Size>& sizes, const Axis& x, const Axis& y) {
  std::string content;
  const auto line = [&](double x1, double y1, double x2, double y2) {
    content +=
        formatted(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}"/>)", x1, y1, x2, y2);
  };
  for (long power = std::lround(std::log10(y.least)); power <= std::lround(std::log10(y.most));
       ++power) {
    const double time = std::pow(10, power);
    line(kPlotLeft, y(time), kPlotRight, y(time));
    content += text_at(kPlotLeft - 6, y(time) + 4, "end", formatted("{:g} ms", time));
  }
  double free_from = 0;
  for (const auto& [pixels, size] : sizes) {
    line(x(pixels), kPlotTop, x(pixels), kPlotBottom);
    if (x(pixels) < free_from) continue;
    content += text_at(x(pixels), kPlotBottom + 18, "middle", to_string(size));
    free_from = x(pixels) + 72;
  }
  return R"(<g class="axis">)" + content + "</g>";
}

/// For several sizes: time against pixels, a line for each backend.
std::string line_chart(std::vector<Measurement> timed, const std::map<double, Size>& sizes) {
  const double shortest =
      std::ranges::min(timed, {}, [](auto& m) { return m.time->median; }).time->median;
  const double longest = longest_time(std::ranges::max(timed, {}, longest_time));
  const Axis x = {sizes.begin()->first, sizes.rbegin()->first, kPlotLeft, kPlotRight};
  const Axis y = {std::pow(10, std::floor(std::log10(shortest))),
                  std::pow(10, std::floor(std::log10(longest)) + 1), kPlotBottom, kPlotTop};

  struct Series {
    const Measurement* last;
    std::string draws, totals, dots;
  };
  std::map<std::string, Series> by_label;
  std::ranges::stable_sort(timed, {}, [](const Measurement& m) { return m.size.pixels(); });
  for (const Measurement& m : timed) {
    Series& series = by_label[m.label()];
    const double at = x(m.size.pixels());
    series.last = &m;
    series.draws += formatted("{:.1f},{:.1f} ", at, y(m.time->median));
    if (m.transfers) series.totals += formatted("{:.1f},{:.1f} ", at, y(m.transfers->total.median));
    series.dots += formatted(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"/>)", at, y(m.time->median));
  }

  std::multimap<double, const Series*> from_top;
  for (const auto& [label, series] : by_label)
    from_top.emplace(y(series.last->time->median), &series);
  std::string content = grid(sizes, x, y);
  double label_y = 0;
  for (const auto& [end_y, series] : from_top) {
    label_y = std::max(end_y + 4, label_y + 14);
    content += formatted(
        R"(<g class="{}"><polyline points="{}"/><polyline class="transfers" points="{}"/>{}{}</g>)",
        to_string(series->last->backend), series->draws, series->totals, series->dots,
        text_at(kPlotRight + 10, label_y, "start", short_label(*series->last)));
  }
  return svg(std::max(label_y, kPlotBottom) + 26, "Time against size", content);
}

std::string chart(std::vector<Measurement> group) {
  std::erase_if(group, [](const Measurement& m) { return !m.time; });
  std::map<double, Size> sizes;
  for (const Measurement& m : group) sizes[m.size.pixels()] = m.size;
  if (sizes.empty()) return "";
  return sizes.size() == 1 ? bar_chart(group) : line_chart(std::move(group), sizes);
}

std::string elements(std::string_view tag, const std::vector<std::string>& texts) {
  std::string html;
  for (const std::string& text : texts)
    html += formatted("<{0}>{1}</{0}>", tag, escape_markup(text));
  return html;
}

}  // namespace

std::string to_html(std::span<const Measurement> all) {
  std::string html = elements("p", describe_devices(all));
  for (const std::vector<Measurement>& group : group_by_work(all)) {
    std::string rows;
    for (const auto& row : to_table(group))
      rows += "<tr>" + elements(rows.empty() ? "th" : "td", row) + "</tr>\n";
    html += formatted(
        "\n<h2>{} <small>{}</small></h2>\n{}\n"
        "<div class=\"figures\">{}\n<div><table>{}</table></div></div>\n",
        escape_markup(group[0].title()), to_string(group[0].format), elements("p", remarks(group)),
        chart(group), rows);
  }
  constexpr std::string_view kSlot = "<!-- results -->";
  std::string page(page_files().at("page.html"));
  return page.replace(page.find(kSlot), kSlot.size(), html);
}

}  // namespace pixref::parity::benchmark
