#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/humanoid/body/body.h"

namespace rigcast::humanoid {

enum class Evidence { kNone, kNames, kShape, kCorrections };

struct Recognition {
  std::shared_ptr<const Body> body;  // Null if the rig is not a humanoid.
  std::string reason;                // Why it is not.
  Evidence evidence = Evidence::kNone;
};

// Finds the bones by their names, else by the skeleton's shape, and lays the rig's corrections over
// them. The skeleton must outlive the body. Throws for a correction of an unknown role or node.
Recognition recognise(const Skeleton& skeleton);

struct ListedBone {
  Role role;
  std::string node;  // Empty if there is none.
  bool is_corrected = false;
};

// The bone map as users see it, with every role. A rig that is no humanoid has only its
// corrections.
std::vector<ListedBone> list_bones(const Skeleton& skeleton, const Recognition& recognition);

// Throws kFailedPrecondition unless there is a body. `subject` is the rig as a message calls it.
const Body& require_body(const Recognition& recognition, std::string_view subject = "it");

}  // namespace rigcast::humanoid
