#include <algorithm>
#include <filesystem>

#include "app/console.h"
#include "app/options.h"
#include "app/settings.h"
#include "core/error.h"
#include "core/text.h"
#include "io/atomic_file.h"
#include "parity/benchmark/output.h"
#include "parity/benchmark/race.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;
using namespace parity::benchmark;

constexpr Option kSubjects{
    "EFFECT", "", "Effects or chains, or the files of one shader; none for every effect", true};
constexpr Option kAgainst{"--against", "EFFECT", "What the shader computes; its CPU path is raced"};
constexpr Option kSizes{"--size", "WxH,...",
                        "Default 128x128,512x512,1920x1080; for every effect, 512x512", true};
constexpr Option kFormats{"--format", "FORMAT,...",
                          "Of input and target: rgba8 (default), srgb8, rgba16, rgba16f, rgba32f",
                          true};
constexpr Option kBackends{"--backend", "NAME,...",
                           "Only these of scalar, simd, simd-tbb, fragment, compute, shader", true};
constexpr Option kSeconds{"--seconds", "S", "How long to sample each backend (default 0.2)"};
constexpr Option kFiles{"-o,--output", "FILE", "Also write a .json, .csv or .html file", true};
constexpr Option kCsv{"--csv", "", "Print CSV and nothing else"};
constexpr Option kBaseline{"--baseline", "FILE", "Compare with a run that was saved as JSON"};
constexpr Option kStrict{"--fail-if-slower", "",
                         "Exit with 1 if anything is slower than the baseline"};

/// The items of an option that repeats and takes commas, each once.
template <class Parse>
auto items_of(const Arguments& arguments, const Option& option, std::string_view fallback,
              Parse parse) {
  std::vector<decltype(parse(fallback))> items;
  const std::string text =
      arguments.has(option) ? join(arguments.list(option), ",") : std::string(fallback);
  for (const std::string& word : split(text, ',')) {
    const auto item = parse(trim(word));
    if (std::ranges::count(items, item) == 0) items.push_back(item);
  }
  return items;
}

using Writer = std::string (*)(std::span<const Measurement>);

Writer writer_for(const fs::path& path) {
  const std::string extension = lowercase(path.extension().string());
  if (extension == ".json") return to_json;
  if (extension == ".csv") return to_csv;
  if (extension == ".html") return to_html;
  throw InputError("{} must end in .json, .csv or .html", path.string());
}

class Bench {
 public:
  Bench(const Arguments& arguments, bool of_shader) : arguments_(arguments) {
    if (arguments.has(kJson)) refuse(arguments, {kCsv}, "does not go with --json; use -o FILE.csv");
    if (const auto file = arguments.text(kBaseline)) {
      saved_ = from_json(read_text(*file), *file);
    } else {
      refuse(arguments, {kStrict}, "needs --baseline FILE");
    }
    plan_files();
    choose_backends(of_shader);
    plan_heats();
  }

  gpu::Device* device() { return device_ ? &*device_ : nullptr; }

  /// Runs `race` at each format and size, and prints a table for each format.
  void run(const std::function<std::vector<Measurement>(const Heat&)>& race) {
    for (const std::vector<Heat>& sizes : heats_) {
      const size_t first = all_.size();
      for (const Heat& heat : sizes) std::ranges::move(race(heat), std::back_inserter(all_));
      const std::span group = std::span(all_).subspan(first);
      for (Measurement& m : group) compare(m);
      if (!for_people() || group.empty()) continue;
      print_line("{}, {}", styled(group[0].title(), Style::bold), to_string(group[0].format));
      print_table(to_table(group), "  ");
      for (const std::string& remark : remarks(group)) print_line("  {}", remark);
      print("\n");
    }
  }

  int finish() const {
    if (all_.empty()) throw InputError("nothing is left to time on those backends");
    for (const auto& [path, writer] : files_) io::write_file(path, writer(all_));
    const auto count = [&](Change change) { return std::ranges::count(all_, change, change_of); };
    if (for_people()) {
      for (const std::string& line : describe_devices(all_)) print_line("{}", line);
      print_line("The spread is the interquartile range. A GPU's median is the draw alone.");
      if (arguments_.has(kBaseline)) {
        print_line("Against the baseline: {} slower, {} faster, {} within noise, {} not compared.",
                   count(Change::slower), count(Change::faster), count(Change::within_noise),
                   count(Change::none));
      }
    } else {
      print(arguments_.has(kJson) ? to_json(all_) : to_csv(all_));
    }
    if (!other_device_.empty()) print_error("the baseline was measured on " + other_device_);

    if (std::ranges::count(all_, Status::mismatch, &Measurement::status) > 0) return 1;
    if (!arguments_.has(kStrict)) return 0;
    if (count(Change::none) == std::ssize(all_))
      throw CannotJudge("the baseline has none of these measurements");
    return count(Change::slower) > 0 ? 1 : 0;
  }

 private:
  bool for_people() const { return !arguments_.has(kJson) && !arguments_.has(kCsv); }

  void compare(Measurement& m) {
    const Measurement* old = attach_baseline(m, saved_);
    if (old != nullptr && old->device != m.device) other_device_ = old->device;
  }

  /// Finds fault with a path now, not after minutes of timing.
  void plan_files() {
    std::vector<std::string> paths = arguments_.list(kFiles);
    if (const auto folder = arguments_.text(kReport)) {
      std::error_code error;
      fs::create_directories(*folder, error);
      if (error) throw InputError("cannot make the folder {}: {}", *folder, error.message());
      paths.push_back(fs::path(*folder) / "index.html");
    }
    for (const std::string& path : paths) {
      files_.emplace_back(path, writer_for(path));
      const io::AtomicFile never_committed(path);
    }
  }

  void choose_backends(bool of_shader) {
    const std::optional<std::string> side = choice_of(arguments_, kOn);
    backends_ = items_of(arguments_, kBackends, "scalar,simd,simd-tbb,fragment,compute,shader",
                         parse_backend);
    std::erase_if(backends_, [&](Backend backend) {
      return (side && on_gpu(backend) != (side == "gpu")) ||
             (on_gpu(backend) && of_shader != (backend == Backend::shader));
    });
    if (!of_shader && std::ranges::none_of(backends_, on_gpu)) return;
    try {
      device_ = open_device(arguments_);
    } catch (const CannotJudge& error) {
      throw CannotJudge("{}. With --on cpu, an effect needs none", error.what());
    }
    if (!device_->info().compute && !arguments_.has(kBackends))
      std::erase(backends_, Backend::compute);
  }

  void plan_heats() {
    Heat heat = {
        .check = {.inputs = {arguments_.list(kInput), arguments_.text(kDepth).value_or("")},
                  .intermediate = intermediate_of(arguments_),
                  .profile = profile_of(arguments_),
                  .allowance = allowance_of(arguments_)},
        .backends = backends_};
    heat.seconds = arguments_.number(kSeconds, 0, 3600).value_or(heat.seconds);
    const std::string_view usual =
        arguments_.has(kSubjects) ? "128x128,512x512,1920x1080" : "512x512";
    std::vector<std::optional<Size>> sizes = {std::nullopt};
    if (arguments_.has(kSizes) ||
        std::ranges::all_of(heat.check.inputs.names, parity::is_generated)) {
      const std::vector<Size> given = items_of(arguments_, kSizes, usual, parse_size);
      sizes.assign(given.begin(), given.end());
    }
    for (const Format format : items_of(arguments_, kFormats, "rgba8", parse_format)) {
      heat.check.format = format;
      heats_.emplace_back();
      for (const std::optional<Size>& size : sizes) {
        heat.check.inputs.size = size;
        heats_.back().push_back(heat);
      }
    }
  }

  const Arguments& arguments_;
  std::vector<Measurement> saved_;
  std::vector<std::pair<fs::path, Writer>> files_;
  std::vector<Backend> backends_;
  std::optional<gpu::Device> device_;
  std::vector<std::vector<Heat>> heats_;  ///< By format, then by size.
  std::vector<Measurement> all_;
  std::string other_device_;
};

int bench_shader(const Arguments& arguments, const std::vector<std::string>& files) {
  std::optional<parity::Against> against;
  if (const auto name = arguments.text(kAgainst)) {
    against.emplace(*name, arguments.list(kParam));
    if (against->chain().draws_mesh())
      throw CannotJudge("a vertex shader can be checked, but not timed");
  } else {
    refuse(arguments, {kParam, kBackends}, "needs --against EFFECT");
    if (choice_of(arguments, kOn) == "cpu")
      throw InputError("a shader has no CPU path; give --against EFFECT");
  }
  Bench bench(arguments, true);
  gpu::Shader shader(*bench.device(), {files.begin(), files.end()}, shader_options_of(arguments));
  const parity::UserShader user = {shader, draw_options_of(arguments), filter_of(arguments)};
  bench.run([&](const Heat& heat) { return race_shader(*bench.device(), user, against, heat); });
  return bench.finish();
}

int bench_effects(const Arguments& arguments, std::vector<std::string> names) {
  refuse(arguments, shader_options() + std::vector{kAgainst}, "needs a shader file");
  if (names.empty()) {
    refuse(arguments, {kParam}, "needs an effect");
    const bool has_depth =
        arguments.has(kDepth) || std::ranges::all_of(arguments.list(kInput), parity::is_generated);
    for (const Effect& effect : catalogue()) {
      const bool fits = effect.draws_mesh() ? !arguments.has(kInput) && !arguments.has(kFormats)
                                            : has_depth || !effect.needs_depth();
      if (fits) names.push_back(effect.name);
    }
  }
  std::vector<Chain> chains;
  chains.reserve(names.size());
  for (const std::string& name : names) chains.push_back(chain_of(arguments, name));
  if (std::ranges::any_of(chains, &Chain::draws_mesh)) {
    refuse(arguments, {kInput}, "is for image effects; a mesh goes with --mesh");
  } else {
    refuse(arguments, {kMesh}, "is for effects that draw a mesh");
  }
  Bench bench(arguments, false);
  for (const Chain& chain : chains) {
    bench.run([&](const Heat& heat) {
      return chain.draws_mesh()
                 ? race_mesh(bench.device(), chain, {arguments.text(kMesh).value_or("")}, heat)
                 : race_effect(bench.device(), chain, heat);
    });
  }
  return bench.finish();
}

int run(const Arguments& arguments) {
  const std::vector<std::string> subjects = arguments.list(kSubjects);
  const auto files = std::ranges::count_if(subjects, names_file);
  if (files == 0) return bench_effects(arguments, subjects);
  if (files == std::ssize(subjects)) return bench_shader(arguments, subjects);
  throw InputError(
      "give effects or a shader's files, not both; --against races a shader with an effect");
}

}  // namespace

Command bench_command() {
  return {"bench",
          "Verify and time effects or a shader, on the CPU and the GPU",
          std::vector{kSubjects, kAgainst, kParam, kOn, kBackends, kSizes, kFormats, kIntermediate,
                      kInput, kDepth, kMesh, kSeconds} +
              shader_options() + std::vector{kProfile, kAllow} + machine_options() +
              std::vector{kJson, kCsv, kFiles, kReport, kBaseline, kStrict},
          {"pixref bench bloom",
           "pixref bench gaussian-blur sobel --size 1920x1080,3840x2160 --format rgba8,rgba32f",
           "pixref bench blur.frag --against gaussian-blur -o times.html",
           "pixref bench --on cpu -o before.json", "pixref bench --on cpu --baseline before.json"},
          run};
}

}  // namespace pixref::app
