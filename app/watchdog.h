#pragma once

#include <functional>

#include "gpu/user/guard.h"

namespace pixref::app {

/// Runs a command so that no shader can take the program down. Call it before any thread starts.
///
/// A driver cannot be interrupted, so the command runs in a child process. When guarded work
/// crashes it, or lasts beyond `seconds`, the command starts again in a fresh one. There it is
/// silent until it reaches the same shader, for which the guard throws CannotJudge; so a command
/// that judges many shaders goes on as it would after any other error.
///
/// Like fork, this returns in each process: in the child with what `command` returned or threw,
/// and in the parent with the child's exit status.
int supervise(double seconds, const std::function<int(const gpu::Guard&)>& command);

}  // namespace pixref::app
