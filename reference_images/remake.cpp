// Remakes reference_images/ and docs/gallery.md under the folder that it is given.

#include <cstdio>
#include <exception>
#include <filesystem>

#include "io/atomic_file.h"
#include "io/image_file.h"
#include "reference_images/gallery.h"

int main(int argc, char** argv) try {
  using namespace pixref;
  const std::filesystem::path root = argc > 1 ? argv[1] : ".";
  std::filesystem::create_directories((root / gallery::kColorFile).parent_path());
  const Inputs inputs = gallery::inputs();
  io::write_image(root / gallery::kColorFile, inputs.color);
  io::write_image(root / gallery::kDepthFile, inputs.depth);
  // The portable code gives the same pixels on every machine.
  for (const gallery::Picture& picture : gallery::pictures()) {
    io::write_image(root / picture.file, gallery::render(picture, inputs, Isa::portable));
  }
  io::write_file(root / gallery::kPageFile, gallery::page());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
