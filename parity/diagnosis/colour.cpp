// Faults that change each pixel's colour by itself.

#include <cmath>

#include "core/formatted.h"
#include "parity/diagnosis/inquiry.h"

namespace pixref::parity {
namespace {

using Kind = Cause::Kind;

/// Applies `change(value, channel)` to red, green and blue.
template <class Change>
Recipe each_channel(const Change& change) {
  return [change](const Image& source, const Exhibit&, int x, int y) {
    Rgba value = texel(source, x, y);
    for (int c = 0; c < 3; ++c) value[c] = static_cast<float>(change(value[c], c));
    return value;
  };
}

Recipe curve(double (*function)(double)) {
  return each_channel([function](double value, int) { return function(value); });
}

std::function<Inputs(const Inputs&)> on_input(Recipe recipe) {
  return [recipe = std::move(recipe)](const Inputs& inputs) {
    return Inputs{cook(recipe, as_floats(inputs.color), inputs.color.size()), inputs.depth};
  };
}

/// `text` follows "the output" and "the input".
void add_both_sides(std::vector<Hypothesis>& list, Kind kind, std::string_view text,
                    const Recipe& recipe) {
  list.push_back({kind, formatted("the output {}", text), {}, {}, recipe});
  list.push_back({kind, formatted("the input {}", text), on_input(recipe)});
}

void add_swaps(std::vector<Hypothesis>& list) {
  std::array order = {0, 1, 2};
  while (std::ranges::next_permutation(order).found) {
    const auto letter = [&](int c) { return "rgb"[order[c]]; };
    add_both_sides(
        list, Kind::swap,
        formatted("has its channels in the order {}{}{}", letter(0), letter(1), letter(2)),
        [order](const Image& source, const Exhibit&, int x, int y) {
          const Rgba value = texel(source, x, y);
          return Rgba{value[order[0]], value[order[1]], value[order[2]], value[3]};
        });
  }
}

void add_transfer_curves(std::vector<Hypothesis>& list) {
  struct Transfer {
    const char* name;
    Recipe encode;
    Recipe decode;
  };
  const std::array<Transfer, 2> transfers = {
      {{"the sRGB curve", curve(linear_to_srgb), curve(srgb_to_linear)},
       {"gamma 2.2", curve([](double v) { return std::pow(std::max(v, 0.0), 1 / 2.2); }),
        curve([](double v) { return std::pow(std::max(v, 0.0), 2.2); })}}};
  for (const auto& [name, encode, decode] : transfers) {
    add_both_sides(list, Kind::srgb,
                   formatted("is too bright by {}: an encode too many or a decode missing", name),
                   encode);
    add_both_sides(list, Kind::srgb,
                   formatted("is too dark by {}: a decode too many or an encode missing", name),
                   decode);
    list.push_back({Kind::srgb,
                    formatted("it works in linear light, decoding by {} and encoding again", name),
                    on_input(decode),
                    {},
                    encode});
    list.push_back({Kind::srgb,
                    formatted("it works on values encoded by {}, not in linear light", name),
                    on_input(encode),
                    {},
                    decode});
  }
}

void add_premultiplication(std::vector<Hypothesis>& list) {
  const auto scaled = [](Rgba value, float factor) {
    return Rgba{value[0] * factor, value[1] * factor, value[2] * factor, value[3]};
  };
  // The alpha is the shader's own or the expected one, whichever way it treats alpha.
  for (const auto picture : {&Exhibit::actual, &Exhibit::expected}) {
    for (const int power : {1, 2, -1}) {
      const char* text = power == 1   ? "the output is premultiplied by alpha"
                         : power == 2 ? "the output is premultiplied by alpha twice"
                                      : "the output is divided by alpha";
      list.push_back({Kind::premultiplied,
                      text,
                      {},
                      {},
                      [=](const Image& source, const Exhibit& exhibit, int x, int y) {
                        const float alpha = texel(exhibit.*picture, x, y)[3];
                        const float factor = std::pow(alpha, static_cast<float>(power));
                        return scaled(texel(source, x, y), std::min(factor, 1e6F));
                      }});
    }
  }
  const auto premultiplied = on_input([=](const Image& source, const Exhibit&, int x, int y) {
    return scaled(texel(source, x, y), texel(source, x, y)[3]);
  });
  list.push_back({Kind::premultiplied, "the input is premultiplied by alpha", premultiplied});
  list.push_back({Kind::premultiplied,
                  "it weighs each texel by its alpha, as for premultiplied colour",
                  premultiplied,
                  {},
                  [=](const Image& source, const Exhibit& exhibit, int x, int y) {
                    const float alpha = texel(exhibit.expected, x, y)[3];
                    return scaled(texel(source, x, y), 1 / std::max(alpha, 1e-6F));
                  }});
}

void add_quantisation(std::vector<Hypothesis>& list) {
  add_both_sides(list, Kind::clamp, "is clamped to 0..1",
                 curve([](double v) { return std::clamp(v, 0.0, 1.0); }));
  list.push_back(
      {Kind::truncation, "values are truncated to 8 bits, not rounded", {}, {}, curve([](double v) {
         return std::floor(v * 255 + 1e-4) / 255;
       })});
  list.push_back({Kind::precision, "values are rounded to 8 bits", {}, {}, curve([](double v) {
                    return std::round(v * 255) / 255;
                  })});
}

/// Three rows of four: the weights of red, green and blue, and an offset.
Hypothesis matrix_hypothesis(Kind kind, std::string text, const Numbers& matrix) {
  return {
      kind, std::move(text), {}, {}, [matrix](const Image&, const Exhibit& exhibit, int x, int y) {
        const Rgba in = exhibit.inputs.color.at(x, y);
        Rgba out{};
        for (size_t c = 0; c < 3; ++c) {
          const double* row = &matrix[4 * c];
          out[c] = static_cast<float>(row[0] * in[0] + row[1] * in[1] + row[2] * in[2] + row[3]);
        }
        return out;
      }};
}

std::string matrix_text(const Numbers& matrix) {
  const size_t columns = matrix[3] == 0 && matrix[7] == 0 && matrix[11] == 0 ? 3 : 4;
  const auto row = [&](size_t r) { return listed(std::span(matrix).subspan(4 * r, columns)); };
  return formatted("({}), ({}), ({})", row(0), row(1), row(2));
}

/// The matrix that takes the input to the expected picture, if there is one.
std::optional<Numbers> expected_matrix(const Inquiry& inquiry) {
  if (!inquiry.knows_inputs()) return std::nullopt;
  const Exhibit& exhibit = inquiry.exhibits().front();
  const auto errors = [&](const Numbers& matrix) {
    const Recipe recipe = matrix_hypothesis(Kind::matrix, {}, matrix).after;
    constexpr int kSide = 16;
    std::vector<float> found;
    for (int i = 0; i < kSide * kSide; ++i) {
      const int x = i % kSide * exhibit.actual.width() / kSide;
      const int y = i / kSide * exhibit.actual.height() / kSide;
      const Rgba predicted = recipe(exhibit.expected, exhibit, x, y);
      const Rgba expected = texel(exhibit.expected, x, y);
      for (int c = 0; c < 3; ++c) found.push_back(predicted[c] - expected[c]);
    }
    return found;
  };
  const Numbers matrix = rounded(fit_smooth(Numbers(12), errors), 5);
  return sum_of_squares(errors(matrix)) < 1e-4 ? std::optional(matrix) : std::nullopt;
}

}  // namespace

bool try_colour_slips(Inquiry& inquiry) {
  std::vector<Hypothesis> list;
  add_swaps(list);
  add_quantisation(list);
  add_transfer_curves(list);
  add_premultiplication(list);
  return std::ranges::any_of(list, [&](const Hypothesis& slip) { return inquiry.proves(slip); });
}

bool try_gain_or_bias(Inquiry& inquiry) {
  const auto gain = [](const Numbers& n) {
    return Hypothesis{Kind::gain,
                      formatted("the colour has a gain of {}", listed(n)),
                      {},
                      {},
                      each_channel([by = n[0]](float value, int) { return value * by; })};
  };
  const auto bias = [](const Numbers& n) {
    return Hypothesis{Kind::bias,
                      formatted("the colour has a bias of {} ({:.3g}/255)", listed(n), 255 * n[0]),
                      {},
                      {},
                      each_channel([by = n[0]](float value, int) { return value + by; })};
  };
  const Hypothesis inverted = {
      Kind::gain, "the colour is inverted", {}, {}, each_channel([](float value, int) {
        return 1 - value;
      })};
  return inquiry.proves(inverted) || inquiry.proves_fitted({1}, gain) ||
         inquiry.proves_fitted({0}, bias);
}

bool try_gains_and_bias(Inquiry& inquiry) {
  const auto both = [](const Numbers& n) {
    return Hypothesis{Kind::gain,
                      formatted("the colour has a gain of {:.7g} and a bias of {:.7g}", n[0], n[1]),
                      {},
                      {},
                      each_channel([n](float value, int) { return value * n[0] + n[1]; })};
  };
  const auto gains = [](const Numbers& n) {
    return Hypothesis{Kind::gain,
                      formatted("red, green and blue have gains of {}", listed(n)),
                      {},
                      {},
                      each_channel([n](float value, int c) { return value * n[c]; })};
  };
  return inquiry.proves_fitted({1, 0}, both) || inquiry.proves_fitted({1, 1, 1}, gains);
}

bool try_transposed_matrix(Inquiry& inquiry) {
  std::optional<Numbers> matrix = expected_matrix(inquiry);
  if (!matrix) return false;
  for (size_t row = 0; row < 3; ++row) {
    for (size_t column = 0; column < row; ++column) {
      std::swap((*matrix)[4 * row + column], (*matrix)[4 * column + row]);
    }
  }
  return inquiry.proves(matrix_hypothesis(
      Kind::transpose,
      "the colour matrix is transposed; GLSL's constructors take columns, not rows", *matrix));
}

bool try_other_matrix(Inquiry& inquiry) {
  const std::optional<Numbers> expected = expected_matrix(inquiry);
  return expected && inquiry.proves_fitted(*expected, [&](const Numbers& matrix) {
    return matrix_hypothesis(Kind::matrix,
                             formatted("the colour matrix has the rows {}, not {}",
                                       matrix_text(matrix), matrix_text(rounded(*expected, 4))),
                             matrix);
  });
}

}  // namespace pixref::parity
