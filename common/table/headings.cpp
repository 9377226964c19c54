#include "common/table/headings.h"

#include <fmt/format.h>

#include <array>

namespace rigcast::table {

std::vector<std::string> column_names(const std::string& joint, std::size_t width) {
  constexpr std::size_t kBallWidth = 4;
  constexpr std::array kBone = {"x", "y", "z", "qx", "qy", "qz", "qw", "sx", "sy", "sz"};
  if (width == 1) return {joint};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < width; ++i) {
    std::string suffix;
    if (width < kBallWidth) {
      suffix = std::to_string(i);
    } else if (i < kBone.size()) {
      suffix = kBone[width == kBallWidth ? i + 3 : i];
    } else {
      suffix = fmt::format("w{}", i - kBone.size());
    }
    names.push_back(fmt::format("{}.{}", joint, suffix));
  }
  return names;
}

}  // namespace rigcast::table
