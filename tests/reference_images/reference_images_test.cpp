#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "core/text.h"
#include "cpu/envelope.h"
#include "io/image_file.h"
#include "parity/verdict.h"
#include "reference_images/gallery.h"

namespace pixref::gallery {
namespace {

constexpr const char* kAdvice =
    "; if that is meant, run: cmake --build build --target reference_images";

std::filesystem::path in_project(const std::string& file) {
  return std::filesystem::path(PIXREF_SOURCE_DIR) / file;
}

Inputs stored_inputs() {
  return {io::read_image(in_project(kColorFile)), io::read_depth(in_project(kDepthFile))};
}

TEST(ReferenceImages, TheInputsAreTheGeneratedScene) {
  const Inputs stored = stored_inputs();
  const Inputs made = inputs();
  EXPECT_TRUE(stored.color == made.color && stored.depth == made.depth)
      << "@scene has changed" << kAdvice;
}

// Instruction sets round differently, and a threshold turns that into a whole pixel. So the stored
// picture and each new one are held to the same envelope, which allows for exactly that.
TEST(ReferenceImages, EveryEffectStillGivesItsPictureOnEveryInstructionSet) {
  const Inputs from = stored_inputs();
  for (const Picture& picture : pictures()) {
    SCOPED_TRACE(picture.file + " is out of date" + kAdvice);
    const Image stored = io::read_image(in_project(picture.file));
    EXPECT_FALSE(stored == from.color) << "the picture does not show the effect";
    if (picture.chain.draws_mesh()) {
      for (const Isa isa : available_isas()) EXPECT_TRUE(render(picture, from, isa) == stored);
      continue;
    }
    const Envelope envelope = cpu::envelope(picture.chain.plan(from, Format::rgba8), from);
    const parity::Judgement found = parity::judge(stored, envelope);
    EXPECT_EQ(found.outside, 0);
    EXPECT_LT(found.mean_width(), 2) << "the envelope is too wide to hold the picture";
    for (const Isa isa : available_isas()) {
      EXPECT_EQ(parity::judge(render(picture, from, isa), envelope).outside, 0) << to_string(isa);
    }
  }
}

TEST(ReferenceImages, TheGalleryShowsThemAllAndNoOthersAreKept) {
  EXPECT_TRUE(read_text(in_project(kPageFile)) == page()) << "the page has changed" << kAdvice;
  std::set<std::filesystem::path> wanted;
  for (const Picture& picture : pictures()) wanted.insert(in_project(picture.file));
  for (const auto& entry : std::filesystem::directory_iterator(in_project("reference_images"))) {
    EXPECT_TRUE(entry.path().extension() != ".png" || wanted.contains(entry.path())) << entry;
  }
}

}  // namespace
}  // namespace pixref::gallery
