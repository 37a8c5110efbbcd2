#pragma once

#include <string>
#include <vector>

namespace pixref::parity::lessons::figures {

struct Axis {
  std::string label;
  double from = 0;
  double to = 1;
  int parts = 4;  ///< Between its ticks.
};

/// A line chart in SVG. Values are evenly spread from one end of the x axis to the other.
class Chart {
 public:
  Chart(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

  void line(const std::string& label, const std::vector<double>& values);
  void dots(const std::string& label, const std::vector<double>& values);
  /// A bar from `lo` to `hi` at each place.
  void bars(const std::string& label, const std::vector<double>& lo, const std::vector<double>& hi);

  std::string html() const;

 private:
  std::string point(const std::vector<double>& values, size_t index) const;
  void add(const std::string& label, const std::string& kind, const std::string& path);

  Axis x_;
  Axis y_;
  int series_ = 0;
  std::string paths_;
  std::string legend_;
};

}  // namespace pixref::parity::lessons::figures
