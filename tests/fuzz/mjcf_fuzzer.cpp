// The input is an MJCF file. What follows a line of "---" is a second file, which the first may
// include or attach as part.xml, or use as the mesh part.msh.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "importing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::string_view kDivider = "\n---\n";
  const std::string input(reinterpret_cast<const char*>(data), size);
  const std::size_t end = std::min(input.find(kDivider), size);
  const std::string part = input.substr(std::min(end + kDivider.size(), size));
  rigcast::fuzz::import_and_exercise(
      "fuzz.mjcf", {{"fuzz.mjcf", input.substr(0, end)}, {"part.xml", part}, {"part.msh", part}});
  return 0;
}
