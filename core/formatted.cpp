#include "core/formatted.h"

namespace pixref {

std::string vformatted(std::string_view pattern, std::format_args arguments) {
  return std::vformat(pattern, arguments);
}

}  // namespace pixref
