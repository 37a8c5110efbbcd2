#include "app/console.h"
#include "app/options.h"
#include "app/settings.h"
#include "core/error.h"
#include "io/atomic_file.h"
#include "io/image_file.h"
#include "parity/geometry/drawing.h"
#include "parity/lessons/lessons.h"

namespace pixref::app {
namespace {

namespace lessons = parity::lessons;

constexpr Option kLesson{"EFFECT", "",
                         "An effect, or a topic: render-targets, rasterizer, envelopes"};
constexpr Option kPicture{"INPUT", "", "A picture, a mesh or @name (default @scene, or @torus)"};
constexpr Option kPixel{"--pixel", "X,Y",
                        "The pixel to trace, from the top left (default: the centre)"};
constexpr Option kPage{"-o,--output", "FILE",
                       "Write the lesson as an HTML page; with --all, a folder"};
constexpr Option kAll{"--all", "", "Write every lesson, and an index"};

/// As `pixref render` has it, so that a trace explains that command's pixels.
constexpr Size kGeneratedSize = {960, 540};

/// Sorts the user's files by what the effect needs. With no chain, the picture is for the image
/// effects and --mesh for the others.
lessons::Material material_of(const Arguments& arguments, std::vector<std::string> inputs,
                              const Chain* chain) {
  for (const std::string& name : arguments.list(kInput)) inputs.push_back(name);
  lessons::Material material = {.depth = arguments.text(kDepth).value_or(""),
                                .mesh = arguments.text(kMesh).value_or(""),
                                .size = size_of(arguments),
                                .assignments = arguments.list(kParam),
                                .pixel = arguments.text(kPixel).transform(lessons::parse_pixel),
                                .profile = profile_of(arguments)};
  if (chain != nullptr && chain->draws_mesh()) {
    refuse(arguments, {kDepth}, "does not go with a mesh, which has its own");
    const auto choice = parity::MeshChoice::from(material.mesh, inputs);
    material.mesh = choice.mesh;
    material.texture = choice.texture;
    return material;
  }
  if (chain != nullptr) refuse(arguments, {kMesh}, "is for effects that draw a mesh");
  if (inputs.size() > 1) throw InputError("explain takes one input, not {}", inputs.size());
  if (!inputs.empty()) material.picture = inputs.front();
  return material;
}

lessons::PixelTrace trace_of(const Arguments& arguments, const Chain& chain,
                             const lessons::Material& material, Size generated) {
  const Size size = material.size.value_or(generated);
  const auto pixel_in = [&](Size picture) {
    return material.pixel.value_or(lessons::Pixel{picture.width / 2, picture.height / 2});
  };
  Format format = format_of(arguments).value_or(Format::rgba8);
  const Format between = intermediate_of(arguments);
  lessons::PixelTrace trace;
  Inputs inputs;
  if (chain.draws_mesh()) {
    const Mesh mesh = parity::load_mesh({material.mesh, material.texture}).mesh;
    const Shot shot = plan_shot(mesh, chain.links().front().settings, size);
    const bool alone = chain.links().size() == 1;
    trace = trace_pixel(mesh, shot, alone ? format : between, pixel_in(size), material.profile);
    if (alone) return trace;
    inputs = parity::render_mesh(mesh, shot, between);
  } else {
    parity::InputChoice choice = {.depth = material.depth, .size = material.size};
    if (!material.picture.empty()) choice.names = {material.picture};
    const std::string name = choice.resolve(parity::Range::any).front();
    choice.size = size;
    inputs = parity::load_input(name, choice);
    if (!parity::is_generated(name)) format = format_of(arguments).value_or(inputs.color.format());
    if (parity::is_generated(name) || format == Format::srgb8) {
      inputs = parity::adapted(std::move(inputs), name, format);
    }
  }
  lessons::PixelTrace rest = trace_pixel(chain.plan(inputs, format, between), inputs,
                                         pixel_in(inputs.color.size()), material.profile);
  rest.stages.insert(rest.stages.begin(), trace.stages.begin(), trace.stages.end());
  return rest;
}

void print_trace(const Chain& chain, const lessons::PixelTrace& trace) {
  for (const Chain::Link& link : chain.links()) {
    print_line("{}: {}", styled(link.effect->name, Style::bold), link.effect->formula);
  }
  print_line("{}", styled("Colours are red, green, blue, alpha.", Style::faint));
  for (const auto& [title, rows] : trace.stages) {
    print_line("\n{}", styled(title, Style::bold));
    std::vector<std::vector<std::string>> table;
    size_t width = 0;
    size_t columns = 0;
    for (const lessons::TraceRow& row : rows) {
      columns = std::max(columns, row.values.size());
      for (const std::string& value : row.values) width = std::max(width, value.size());
    }
    for (const lessons::TraceRow& row : rows) {
      std::vector<std::string>& cells = table.emplace_back(1, row.label);
      for (const std::string& value : row.values)
        cells.push_back(formatted("{:>{}}", value, width));
      if (row.remark.empty()) continue;
      cells.resize(columns + 1);
      cells.push_back(styled(row.remark, Style::faint));
    }
    print_table(table, "  ");
  }
}

int write_course(const Arguments& arguments, std::vector<std::string> words) {
  refuse(arguments, {kParam, kPixel, kFormat, kIntermediate}, "is for one effect, not for --all");
  const auto folder = arguments.text(kPage);
  if (!folder) throw InputError("say which folder to write the course into with -o DIR");
  if (!words.empty() && !names_file(words.front()) && !parity::is_generated(words.front())) {
    throw InputError("--all writes every lesson; leave out '{}', or leave out --all",
                     words.front());
  }
  const size_t count = write_course(*folder, material_of(arguments, std::move(words), nullptr));
  print_line("Wrote {} lessons. Open {}", count,
             (std::filesystem::path(*folder) / "index.html").string());
  return 0;
}

int run(const Arguments& arguments) {
  std::vector<std::string> words = arguments.list(kLesson);
  if (arguments.has(kPicture)) words.push_back(*arguments.text(kPicture));
  if (arguments.has(kAll)) return write_course(arguments, std::move(words));
  if (words.empty()) throw InputError("name an effect (see pixref list), or give --all -o DIR");
  const std::string name = words.front();
  words.erase(words.begin());
  if (names_file(name)) {
    throw InputError("explain takes an effect, not a file such as {}; see pixref list", name);
  }

  const auto page = arguments.text(kPage);
  const bool is_chain = name.contains('+');
  if (page) {
    refuse(arguments, {kFormat, kIntermediate}, "is for a trace; a lesson draws into rgba8");
    if (is_chain) throw InputError("a lesson is about one effect; leave out -o to trace a chain");
    if (io::has_image_extension(*page)) {
      throw InputError("a lesson is an HTML page, so {} is no name for it; use FILE.html", *page);
    }
  }
  const Chain chain = chain_of(arguments, is_chain ? name : lessons::effect_of_lesson(name));
  if (!page && !is_chain && chain.name() != name) {
    throw InputError("{} is a lesson and no effect; write it with -o FILE.html", name);
  }
  const lessons::Material material = material_of(arguments, std::move(words), &chain);
  if (!page || material.pixel) {
    print_trace(chain,
                trace_of(arguments, chain, material, page ? lessons::kLessonSize : kGeneratedSize));
  }
  if (page) io::write_file(*page, lessons::build_lesson(name, material));
  return 0;
}

}  // namespace

Command explain_command() {
  return {"explain",
          "Trace one pixel through an effect, or write a lesson on it",
          {kLesson, kPicture, kPixel, kPage, kAll, kParam, kInput, kDepth, kMesh, kSize, kFormat,
           kIntermediate, kProfile, kThreads},
          {"pixref explain gaussian-blur photo.jpg --pixel 120,80 -p sigma=1",
           "pixref explain bloom photo.jpg -o bloom.html", "pixref explain --all -o course"},
          run};
}

}  // namespace pixref::app
