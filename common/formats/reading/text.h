#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the readers of text formats share. None of it depends on the locale.
namespace rigcast::formats {

// The content of a UTF-8 text file, without its byte order mark. Throws if it is blank or binary.
std::string_view text_of(std::string_view bytes);

std::string_view trim(std::string_view text);

// These remove what they return from the front of `text`. A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
std::string_view take_word(std::string_view& text);

bool equal_ignoring_case(std::string_view a, std::string_view b);

// Throws unless the whole word is a finite number.
double parse_number(std::string_view word);

// Appends the numbers that white space separates.
void parse_numbers(std::string_view text, std::vector<double>& numbers);

// With '?' for each control character and each byte that is not UTF-8.
std::string printable(std::string_view text);

// The start of some text from a file, in quotes, for a message.
std::string excerpt(std::string_view text);

// Turns each %20 and the like of a URI into its byte.
std::string percent_decoded(std::string_view uri);

}  // namespace rigcast::formats
