#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <iterator>

#include "core/text.h"
#include "io/atomic_file.h"
#include "tests/io/samples.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

namespace fs = std::filesystem;

auto count_files(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(ImageFile, GoesByContentWhateverTheName) {
  const ScratchFolder folder;
  const Image image = random_bits({7, 5}, Format::rgba8);
  io::write_image(folder / "été 1.PNG", image);
  fs::rename(folder / "été 1.PNG", folder / "misnamed.jpg");
  EXPECT_TRUE(io::read_image(folder / "misnamed.jpg") == image);
  EXPECT_TRUE(io::has_image_extension("a.JPEG"));
  EXPECT_FALSE(io::has_image_extension("png"));
}

TEST(ImageFile, SaysWhyAFileIsNoImage) {
  expect_refusal("", "cannot read sample: the file is empty");
  expect_refusal("void main() { gl_FragColor = vec4(1); }", "not a PNG");
  expect_refusal("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
  expect_refusal("\x89PNG\n\x1A\n", "line endings");
  const ScratchFolder folder;
  EXPECT_THROW(io::read_image(folder / "missing.png"), InputError);
  EXPECT_THROW(io::read_image(folder.path()), InputError);
}

TEST(ImageFile, ConvertsToWhatTheFileCanHold) {
  const ScratchFolder folder;
  io::write_image(folder / "a.png", Image({1, 1}, Format::rgba32f, {2, -1, 0.2F, 1}));
  EXPECT_TRUE(io::read_image(folder / "a.png") == Image({1, 1}, Format::rgba16, {1, 0, 0.2F, 1}));
  EXPECT_EQ(io::read_depth(folder / "a.png").at(0, 0)[0], 1);

  Image encoded = random_bits({3, 3}, Format::srgb8);
  io::write_image(folder / "a.exr", encoded);
  EXPECT_EQ(io::read_image(folder / "a.exr").at(1, 1), encoded.at(1, 1));
  io::write_image(folder / "a.png", encoded);
  encoded.reinterpret(Format::rgba8);
  EXPECT_TRUE(io::read_image(folder / "a.png") == encoded);
  EXPECT_EQ(io::read_depth(folder / "a.png").at(2, 1)[0], encoded.at(2, 1)[0]);

  EXPECT_THROW(io::write_image(folder / "a.jpg", encoded), InputError);
  EXPECT_THROW(io::write_image(folder / "b.png", Image()), InputError);
  EXPECT_EQ(count_files(folder), 2);
}

TEST(AtomicFile, KeepsPermissionsAndFollowsLinks) {
  const ScratchFolder folder;
  constexpr auto kShared = fs::perms::owner_all | fs::perms::group_all;
  fs::permissions(folder.write("file", "old"), kShared);
  fs::create_symlink("file", folder / "link");
  fs::create_symlink("new", folder / "dangling");
  io::write_file(folder / "link", "one");
  io::write_file(folder / "dangling", "two");
  EXPECT_EQ(read_file(folder / "file"), "one");
  EXPECT_EQ(read_file(folder / "new"), "two");
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(fs::status(folder / "file").permissions(), kShared);
  EXPECT_EQ(count_files(folder), 4);
}

TEST(AtomicFile, RefusesWhatCannotBeAFile) {
  const ScratchFolder folder;
  fs::create_symlink("loop", folder / "loop");
  for (const fs::path& path :
       {folder / "loop", folder / "missing/file", folder.path(), fs::path()}) {
    EXPECT_THROW(io::write_file(path, "x"), InputError) << path;
  }
  EXPECT_EQ(count_files(folder), 1);
}

TEST(AtomicFile, LeavesTheOldFileWhenTheDiskFills) {
  const ScratchFolder folder;
  const Image image = random_bits({400, 600}, Format::rgba8);
  rlimit unlimited{};
  getrlimit(RLIMIT_FSIZE, &unlimited);
  for (const char* name : {"a.png", "a.exr"}) {
    folder.write(name, "old");
    const rlimit full{500'000, unlimited.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full);
    EXPECT_THROW(io::write_image(folder / name, image), InputError);
    setrlimit(RLIMIT_FSIZE, &unlimited);
    std::signal(SIGXFSZ, handler);
    EXPECT_EQ(read_file(folder / name), "old");
  }
  EXPECT_EQ(count_files(folder), 2);
}

TEST(AtomicFileDeathTest, LeavesTheOldFileWhenInterrupted) {
  const ScratchFolder folder;
  const auto interrupted = [path = folder.write("file", "old")] {
    io::AtomicFile file(path);
    file.write("half of the new");
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  };
  EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGINT), "");
  EXPECT_EQ(read_file(folder / "file"), "old");
  EXPECT_EQ(count_files(folder), 1);
}

}  // namespace
}  // namespace pixref::test
