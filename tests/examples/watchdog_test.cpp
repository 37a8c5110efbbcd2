#include "app/watchdog.h"

#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "core/error.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

/// Supervises a command that runs each piece of work in turn and reports it, and exits as it does.
[[noreturn]] void judge(const std::vector<void (*)()>& pieces) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGSEGV, SIG_DFL);  // A sanitizer would turn it into an exit.
  std::_Exit(app::supervise(0.5, [&](const gpu::Guard& guard) {
    int status = 0;
    for (size_t i = 0; i < pieces.size(); ++i) {
      try {
        guard(std::to_string(i), i, pieces[i]);
        std::fprintf(stderr, "%zu fine;", i);
      } catch (const CannotJudge& error) {
        std::fprintf(stderr, "%s;", error.what());
        status = 3;
      }
    }
    return status;
  }));
}

void fine() {}
void slow() { usleep(200'000); }
void hang() { pause(); }
void crash() { std::raise(SIGSEGV); }
void interrupt() { std::raise(SIGTERM); }

TEST(WatchdogDeathTest, GoesOnAfterAHangAndACrashAndReportsEachOnce) {
  EXPECT_EXIT(judge({fine, hang, fine, crash, fine}), testing::ExitedWithCode(3),
              "^0 fine;1 did not finish within 0.5 s;[^;]*;2 fine;3 crashed the "
              "driver[^;]*;[^;]*;4 fine;$");
}

TEST(WatchdogDeathTest, TimesEachPieceOfWorkApart) {
  EXPECT_EXIT(judge({slow, slow, slow}), testing::ExitedWithCode(0), "2 fine");
}

TEST(WatchdogDeathTest, DoesNotBlameAShaderForAnInterruption) {
  EXPECT_EXIT(judge({fine, interrupt, fine}), testing::KilledBySignal(SIGTERM), "^0 fine;$");
}

TEST(Watchdog, CheckEachGoesOnAfterAShaderThatHangs) {
  const ScratchFolder folder;
  const std::string start =
      "#version 330\nuniform sampler2D s; in vec2 uv; out vec4 o;\nvoid main() { o = texture(s, "
      "uv);";
  folder.write("right.frag", start + "o.rgb = 1 - o.rgb; }");
  folder.write("slow.frag",
               start + "for (int i = 0; i < 60000; ++i) o = texture(s, o.xy + sin(o.zw * i)); }");
  const Finished run =
      run_pixref(folder.path(),
                 {"check", "--each", "slow.frag", "right.frag", "--against", "invert", "--device",
                  "llvmpipe", "--input", "@noise", "--size", "300x300", "--timeout", "2"});
  EXPECT_EQ(run.status, 3) << run.output;
  EXPECT_TRUE(run.output.contains("slow.frag did not finish within 2 s")) << run.output;
  EXPECT_TRUE(run.output.contains("right.frag")) << run.output;
}

}  // namespace
}  // namespace pixref::test
