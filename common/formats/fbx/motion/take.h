#pragma once

#include <array>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "common/formats/fbx/motion/curve.h"
#include "common/model/joint.h"

namespace rigcast::formats::fbx {

// The properties that a take may drive.
inline constexpr std::string_view kTranslation = "Lcl Translation";
inline constexpr std::string_view kRotation = "Lcl Rotation";
inline constexpr std::string_view kScaling = "Lcl Scaling";
inline constexpr std::string_view kMorphPercent = "DeformPercent";

// What a take does to one property. A single number counts as x.
struct Driver {
  std::array<Curve, 3> curves;  // One that has no keys leaves its number as it was saved.
  bool is_keyed = false;        // If not, the take only sets it to a constant.

  [[nodiscard]] Eigen::Vector3d at(double time_s, Eigen::Vector3d saved) const;
};

struct Take {
  std::string name;
  Range span_s;
  std::map<std::pair<const Object*, std::string_view>, Driver> drivers;

  // Null if the take leaves the property alone.
  [[nodiscard]] const Driver* find(const Object* object, std::string_view property) const;
};

// Those that have keys for a node or a morph, with unique names. Throws for what would be misread.
std::vector<Take> read_takes(Job& job);

// Whether any take has keys for the model's translation or rotation.
bool is_keyed(const Object& model, const std::vector<Take>& takes);

}  // namespace rigcast::formats::fbx
