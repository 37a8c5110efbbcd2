// The effects in OpenCV's calls, on the whole picture and in strips on all threads.

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "bench/effects/peers.h"

namespace pixref::bench {
namespace {

/// `in` may be a strip of a larger picture; OpenCV's filters then read the rows beyond it.
/// `spare` keeps temporaries from one call to the next.
using Spare = std::array<cv::Mat, 5>;
using Recipe = std::function<void(const cv::Mat& in, cv::Mat& out, Spare& spare)>;

constexpr int kClamp = cv::BORDER_REPLICATE;

Recipe matrix(const cv::Matx<float, 4, 5>& m) {
  return [=](const cv::Mat& in, cv::Mat& out, Spare&) { cv::transform(in, out, m); };
}

/// A curve on red, green and blue: a table for bytes, `in_floats` otherwise.
Recipe curve(bool bytes, double (*f)(double), Recipe in_floats) {
  if (!bytes) return in_floats;
  cv::Mat table(1, 256, CV_8UC4);
  for (int i = 0; i < 256; ++i) {
    const auto v = cv::saturate_cast<uchar>(255 * f(i / 255.0));
    table.at<cv::Vec4b>(i) = {v, v, v, static_cast<uchar>(i)};
  }
  return [=](const cv::Mat& in, cv::Mat& out, Spare&) { cv::LUT(in, table, out); };
}

void keep_alpha(const cv::Mat& in, cv::Mat& out) {
  constexpr int kAlphaToAlpha[] = {3, 3};
  cv::mixChannels(&in, 1, &out, 1, kAlphaToAlpha, 1);
}

/// `in` with `rows` more above and below where the picture has them, and where `in` lies in that.
std::pair<cv::Mat, cv::Range> with_halo(cv::Mat in, int rows) {
  const uchar* top = in.data;
  const int height = in.rows;
  in.adjustROI(rows, rows, 0, 0);
  const auto above = static_cast<int>((top - in.data) / in.step);
  return {in, {above, above + height}};
}

std::vector<Recipe> colour_recipes(const std::string& name, bool bytes) {
  const float one = bytes ? 255 : 1;
  if (name == "grayscale") {
    return {[](const cv::Mat& in, cv::Mat& out, Spare& spare) {
      cv::cvtColor(in, spare[0], cv::COLOR_RGBA2GRAY);
      cv::cvtColor(spare[0], out, cv::COLOR_GRAY2RGBA);
    }};
  }
  if (name == "invert") {
    return {matrix({-1, 0, 0, 0, one, 0, -1, 0, 0, one, 0, 0, -1, 0, one, 0, 0, 0, 1, 0}),
            [=](const cv::Mat& in, cv::Mat& out, Spare&) {
              if (bytes) return cv::bitwise_xor(in, cv::Scalar(255, 255, 255, 0), out);
              cv::absdiff(in, cv::Scalar(1, 1, 1, 0), out);
            }};
  }
  if (name == "sepia") {
    return {matrix({.393F, .769F, .189F, 0, 0, .349F, .686F, .168F, 0, 0,
                    .272F, .534F, .131F, 0, 0, 0,     0,     0,     1, 0})};
  }
  if (name == "contrast") {
    const float b = -0.25F * one;
    return {curve(
        bytes, [](double v) { return (v - 0.5) * 1.5 + 0.5; },
        matrix({1.5, 0, 0, 0, b, 0, 1.5, 0, 0, b, 0, 0, 1.5, 0, b, 0, 0, 0, 1, 0}))};
  }
  if (name == "gamma") {
    return {curve(
        bytes, [](double v) { return std::pow(v, 1 / 2.2); },
        [](const cv::Mat& in, cv::Mat& out, Spare&) { cv::pow(in, 1 / 2.2, out); })};
  }
  if (name == "tonemap") {
    return {curve(
        bytes, [](double v) { return v / (1 + v); },
        [](const cv::Mat& in, cv::Mat& out, Spare& spare) {
          cv::add(in, cv::Scalar(1, 1, 1, 0), spare[0]);
          cv::divide(in, spare[0], out);
        })};
  }
  return {};
}

std::vector<Recipe> recipes(const Chain::Link& link, bool bytes) {
  const std::string& name = link.effect->name;
  const Settings& s = link.settings;
  const double one = bytes ? 255 : 1;
  const double sigma = s.has("sigma") ? s.real("sigma") : 0;
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const cv::Size taps(2 * radius + 1, 2 * radius + 1);

  if (name == "box-blur") {
    const int side = 2 * s.integer("radius") + 1;
    return {[=](const cv::Mat& in, cv::Mat& out, Spare&) {
      cv::blur(in, out, {side, side}, {-1, -1}, kClamp);
    }};
  }
  if (name == "gaussian-blur") {
    const cv::Mat line = cv::getGaussianKernel(taps.width, sigma, CV_32F);
    return {[=](const cv::Mat& in, cv::Mat& out, Spare&) {
              cv::GaussianBlur(in, out, taps, sigma, sigma, kClamp);
            },
            [=](const cv::Mat& in, cv::Mat& out, Spare&) {
              cv::sepFilter2D(in, out, -1, line, line, {-1, -1}, 0, kClamp);
            }};
  }
  if (name == "convolve" && !s.numbers("kernel").empty()) {
    const int side = static_cast<int>(std::sqrt(s.numbers("kernel").size()));
    cv::Mat kernel;
    cv::Mat(s.numbers("kernel")).reshape(1, side).convertTo(kernel, CV_32F, 1 / s.real("divisor"));
    return {[=, keep = s.is("alpha", "keep")](const cv::Mat& in, cv::Mat& out, Spare&) {
      cv::filter2D(in, out, -1, kernel, {-1, -1}, 0, kClamp);
      if (keep) keep_alpha(in, out);
    }};
  }
  if (name == "sobel") {
    return {[=](const cv::Mat& in, cv::Mat& out, Spare& spare) {
      const auto [padded, inner] = with_halo(in, 1);
      auto& [grey, gx, gy, edges, unused] = spare;
      cv::cvtColor(padded, grey, cv::COLOR_RGBA2GRAY);
      cv::Sobel(grey.rowRange(inner), gx, bytes ? CV_16S : CV_32F, 1, 0, 3, 1, 0, kClamp);
      cv::Sobel(grey.rowRange(inner), gy, bytes ? CV_16S : CV_32F, 0, 1, 3, 1, 0, kClamp);
      gx = cv::abs(gx);
      gy = cv::abs(gy);
      cv::add(gx, gy, gx);
      if (bytes) {
        cv::compare(gx, 0.4 * one, edges, cv::CMP_GT);
      } else {
        cv::threshold(gx, edges, 0.4, 1, cv::THRESH_BINARY);
      }
      cv::cvtColor(edges, out, cv::COLOR_GRAY2RGBA);
    }};
  }
  if (name == "bloom") {
    return {[=](const cv::Mat& in, cv::Mat& out, Spare& spare) {
      const auto [padded, inner] = with_halo(in, radius);
      auto& [grey, mask, bright, glow, unused] = spare;
      cv::cvtColor(padded, grey, cv::COLOR_RGBA2GRAY);
      cv::compare(grey, 0.8 * one, mask, cv::CMP_GT);
      bright.create(padded.size(), padded.type());
      bright = 0;
      padded.copyTo(bright, mask);
      cv::GaussianBlur(bright, glow, taps, sigma, sigma, kClamp);
      cv::add(in, glow.rowRange(inner), out);
    }};
  }
  return colour_recipes(name, bytes);
}

}  // namespace

Forms opencv_forms(const Chain::Link& link, const Image& input, Image& output) {
  const bool bytes = input.format() == Format::rgba8;
  const int type = bytes ? CV_8UC4 : CV_32FC4;
  const cv::Mat in(input.height(), input.width(), type,
                   const_cast<std::byte*>(input.bytes().data()));
  const cv::Mat out(input.height(), input.width(), type, output.bytes().data());
  const int threads = tbb::this_task_arena::max_concurrency();

  Forms forms;
  for (const Recipe& recipe : recipes(link, bytes)) {
    for (const int strips : {1, threads, 8 * threads}) {
      forms.emplace_back([=, spares = std::make_shared<std::vector<Spare>>(strips)] {
        const auto strip = [&](int i) {
          const cv::Range rows(in.rows * i / strips, in.rows * (i + 1) / strips);
          cv::Mat part = out.rowRange(rows);
          recipe(in.rowRange(rows), part, (*spares)[i]);
        };
        strips == 1 ? strip(0) : tbb::parallel_for(0, strips, strip);
      });
    }
  }
  return forms;
}

}  // namespace pixref::bench
