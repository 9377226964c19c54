#pragma once

#include <string>
#include <string_view>

// Control characters can drive a terminal, and the bidirectional ones reorder what it shows.
namespace rigcast {

// Writes each as \xNN or \uNNNN, and likewise each byte that is not UTF-8. JSON that holds no
// ASCII control character stays valid, and means the same.
std::string escape_controls(std::string_view text, bool keep_lines = false);

}  // namespace rigcast
