#pragma once

#include <span>
#include <string>
#include <string_view>

// Text is UTF-8, and nothing here depends on the locale.
namespace rigcast {

// Without white space at either end.
std::string_view trim(std::string_view text);

// These remove what they return from the front of `text`. A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

// These know only the letters of ASCII.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

// With '?' for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text);

// For text that is read a line at a time. A whole file goes through decode_text().
std::string_view without_byte_order_mark(std::string_view text);

// The text that a file's bytes hold. Throws Error if they are binary.
std::string_view decode_text(std::string_view bytes);

// For messages: "a, b, c and 4 more".
std::string brief_list(std::span<const std::string> names);

}  // namespace rigcast
