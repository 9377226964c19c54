#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace rigcast::viewer::panels {

// Where a line that is too wide loses words. Names in one rig tend to differ near their ends.
enum class Cut { kName, kSentence };

using WidthOf = std::function<float(std::string_view)>;

// With an ellipsis, so that it fits `width`. A name that would lose its side gets an L or an R. Of
// a name's end, it tries to keep `tail_width`.
std::string shortened(std::string_view line, float width, float tail_width, Cut cut,
                      const WidthOf& width_of);

}  // namespace rigcast::viewer::panels
