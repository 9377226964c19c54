#pragma once

#include <optional>
#include <string_view>

namespace rigcast {

// Nothing unless the whole text is a finite number. It does not depend on the locale.
std::optional<double> to_number(std::string_view text);

}  // namespace rigcast
