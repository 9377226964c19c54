#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/text.h"

// What the readers of text formats share. None of it depends on the locale.
namespace rigcast::formats {

// The text of a model's file. Throws if it is blank or binary.
std::string_view text_of(std::string_view bytes);

// Throws unless the whole word is a finite number.
double parse_number(std::string_view word);

// Appends the numbers that white space separates.
void parse_numbers(std::string_view text, std::vector<double>& numbers);

// The start of some text from a file, in quotes, for a message.
std::string excerpt(std::string_view text);

// Turns each %20 and the like of a URI into its byte.
std::string percent_decoded(std::string_view uri);

}  // namespace rigcast::formats
