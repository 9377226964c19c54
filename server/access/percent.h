#pragma once

#include <optional>
#include <string>
#include <string_view>

// Percent-encoding, as in URLs. It lets any rig's name be one word of a link or of the token file.
namespace rigcast::access {

// Leaves only ASCII letters, digits and "-._~" as they are.
std::string percent_encoded(std::string_view text);

// Nothing if a '%' is not followed by two hex digits.
std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace rigcast::access
