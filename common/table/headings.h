#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace rigcast::table {

// A heading for each of the `width` numbers that a joint keeps in a pose: "elbow"; "wrist.0" and
// "wrist.1"; or "hips.x" to "hips.qw", then "hips.sx" to "hips.sz" and "hips.w0" onwards.
std::vector<std::string> column_names(const std::string& joint, std::size_t width);

}  // namespace rigcast::table
