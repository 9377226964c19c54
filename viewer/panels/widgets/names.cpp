#include "viewer/panels/widgets/names.h"

#include <algorithm>

#include "common/humanoid/body/bone_name.h"

namespace rigcast::viewer::panels {
namespace {

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

std::string with_ellipsis(std::string_view line, float width, float tail_width, Cut cut,
                          const WidthOf& width_of) {
  const float room = std::max(width - width_of("…"), 0.0F);
  const float head_room = cut == Cut::kName ? std::max(room - tail_width, room / 8) : room;
  std::size_t head = 0;
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (!starts_character(line[at])) continue;
    if (width_of(line.substr(0, at)) > head_room) break;
    head = at;
  }
  const float tail_room = room - width_of(line.substr(0, head));
  std::size_t tail = line.size();
  for (std::size_t at = tail; cut == Cut::kName && at-- > head;) {
    if (!starts_character(line[at])) continue;
    if (width_of(line.substr(at)) > tail_room) break;
    tail = at;
  }
  return std::string(line).replace(head, tail - head, "…");
}

}  // namespace

std::string shortened(std::string_view line, float width, float tail_width, Cut cut,
                      const WidthOf& width_of) {
  std::string plain = with_ellipsis(line, width, tail_width, cut, width_of);
  const auto side = humanoid::BoneName(line).side();
  if (cut != Cut::kName || !side || humanoid::BoneName(plain).side() == side) return plain;
  const std::string mark = *side == humanoid::Side::kLeft ? "L " : "R ";
  return mark + with_ellipsis(line, width - width_of(mark), tail_width, cut, width_of);
}

}  // namespace rigcast::viewer::panels
