#include "common/grab/grips.h"

namespace rigcast::grab {
namespace {

// A hand is about a fifth as long as a leg. Its fingers can be picked once it is drawn this long.
constexpr double kHandShareOfLeg = 0.2;
constexpr double kLargeHandPt = 110;

}  // namespace

std::vector<Grip> grips_of(const humanoid::Body& body) {
  using humanoid::Part;
  std::vector<Grip> grips;
  for (const humanoid::Bone& bone : body.bones) {
    if (bone.part == Part::kHand || bone.part == Part::kFoot || bone.part == Part::kHead) {
      grips.push_back({bone.node, kHandShareOfLeg * body.leg_length / kLargeHandPt});
    } else if (bone.part == Part::kHips && body.sliding_root >= 0) {
      grips.push_back({bone.node, std::nullopt});
    }
  }
  return grips;
}

}  // namespace rigcast::grab
