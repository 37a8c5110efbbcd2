#pragma once

// The shared options of app/options.h, gathered into the library's own structures. Each function
// throws InputError for a bad value.

#include <string_view>
#include <vector>

#include "app/command.h"
#include "parity/check.h"

namespace pixref::app {

/// Whether a word that may name an effect or a shader names a shader: effects have no . or /.
bool names_file(std::string_view word);

gpu::Device open_device(const Arguments& arguments);
/// --pass, -D, --entry, --vertex and -I.
gpu::ShaderOptions shader_options_of(const Arguments& arguments);
/// -u, --filter and --intermediate.
gpu::DrawOptions draw_options_of(const Arguments& arguments);
std::optional<gpu::Filter> filter_of(const Arguments& arguments);

/// --input, --depth and --size.
parity::InputChoice inputs_of(const Arguments& arguments);
/// Those, the formats, --profile and --allow.
parity::CheckOptions check_options_of(const Arguments& arguments);

/// The options that were given, of `options`, as the words of a command line.
std::vector<std::string> words_of(const Arguments& arguments, const std::vector<Option>& options);

}  // namespace pixref::app
