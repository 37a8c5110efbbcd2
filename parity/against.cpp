#include "parity/against.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace pixref::parity {
namespace {

size_t find_pass(const Plan& plan, const Against& against) {
  std::vector<std::string> known;
  for (const Pass& pass : plan.passes) {
    if (known.emplace_back(pass.name) == against.pass()) return known.size() - 1;
  }
  throw unknown_name(against.chain().name() + " pass", against.pass(), known);
}

void fill_alpha(Image& image, float alpha) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const Rgba value = image.at(x, y);
      image.set(x, y, {value[0], value[1], value[2], alpha});
    }
  }
}

}  // namespace

Against::Against(std::string_view name, const std::vector<std::string>& assignments)
    : chain_(name.substr(0, name.find('.')), assignments) {
  if (!name.contains('.')) return;
  pass_ = name.substr(name.find('.') + 1);
  if (pass_.empty() || name.contains('+')) {
    throw InputError("'{}' names no pass; write one effect and its pass, as in bloom.bright", name);
  }
}

std::string Against::name() const { return chain_.name() + (pass_.empty() ? "" : "." + pass_); }

std::string Against::title() const {
  std::vector<std::string> words = chain_.assignments();
  words.insert(words.begin(), name());
  return join(words, " ");
}

void Against::prefer(std::string_view parameter, const std::string& word) {
  for (auto& [effect, settings] : chain_.links()) {
    const auto found = std::ranges::find(effect->parameters, parameter, &Parameter::name);
    if (found == effect->parameters.end() || settings.given(parameter)) continue;
    if (std::ranges::count(found->words, word) > 0) settings.set(parameter, word);
  }
}

std::string Against::setting(std::string_view parameter) const {
  for (const Chain::Link& link : chain_.links()) {
    if (link.settings.has(parameter)) return link.settings.text(parameter);
  }
  return {};
}

std::vector<Against> Against::alpha_choices() const {
  const auto same_alpha = [](const Chain::Link& a, const Chain::Link& b) {
    return !a.settings.has("alpha") || a.settings.is("alpha", b.settings.text("alpha"));
  };
  std::vector<Against> choices = {*this};
  for (const char* word : {"one", "keep", "filter"}) {
    Against choice = *this;
    choice.prefer("alpha", word);
    const auto is_same = [&](const Against& other) {
      return std::ranges::equal(other.chain_.links(), choice.chain_.links(), same_alpha);
    };
    if (std::ranges::none_of(choices, is_same)) choices.push_back(std::move(choice));
  }
  return choices;
}

Against Against::with(Chain chain) const {
  Against other = *this;
  other.chain_ = std::move(chain);
  return other;
}

Reference Against::reference(cpu::Tolerance tolerance, Format intermediate) const {
  tolerance.clamp = false;
  const auto expect = [against = *this, intermediate](const Inputs& inputs) {
    return Expectation(against, inputs, Format::rgba32f, intermediate);
  };
  return {[expect](const Inputs& inputs) { return expect(inputs).picture(); },
          [expect, tolerance](const Inputs& inputs) { return expect(inputs).envelope(tolerance); }};
}

Expectation::Expectation(const Against& against, const Inputs& inputs, Format target,
                         Format intermediate)
    : inputs_(&inputs),
      plan_(against.chain().plan(inputs, target, intermediate)),
      whole_(against.pass().empty()),
      index_(whole_ ? plan_.passes.size() - 1 : find_pass(plan_, against)) {
  if (whole_) return;
  plan_.passes[index_].format = target;
  passes_ = cpu::render_passes(plan_, inputs);
}

Edge Expectation::edge() const {
  const auto unusual = [](const Pass& each) { return each.edge != Edge::clamp; };
  const auto found = std::ranges::find_if(plan_.passes, unusual);
  return whole_ && found != plan_.passes.end() ? found->edge : pass().edge;
}

std::vector<const Image*> Expectation::sources() const {
  if (whole_) return {&inputs_->color};
  std::vector<const Image*> images;
  for (const Source source : pass().inputs) {
    if (source >= 0) {
      images.push_back(&passes_[source]);
    } else {
      images.push_back(source == kDepthInput ? &inputs_->depth : &inputs_->color);
    }
  }
  return images;
}

Image Expectation::picture() const {
  return whole_ ? cpu::render(plan_, *inputs_) : passes_[index_];
}

Envelope Expectation::envelope(const cpu::Tolerance& tolerance) const {
  if (whole_) return cpu::envelope(plan_, *inputs_, tolerance);
  Envelope bounds =
      cpu::pass_envelope(plan_, index_, *inputs_, std::span(passes_).first(index_), tolerance);
  if (ignores_alpha()) {
    constexpr float kLargestHalf = 65504;
    fill_alpha(bounds.lo, -kLargestHalf);
    fill_alpha(bounds.hi, kLargestHalf);
  }
  return bounds;
}

}  // namespace pixref::parity
