#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/rigs/structure.h"

// Pairs that collide because of how a rig was made.
namespace rigcast::state {

// Up to kMaxContacts of them.
std::vector<Exclusion> overlapping_pairs(const std::shared_ptr<const Structure>& structure,
                                         std::span<const double> pose);

// For a load. A rig without collision shapes gets none, since most such rigs are never checked.
std::optional<std::string> warning_of_overlaps(const std::shared_ptr<const Structure>& structure);

}  // namespace rigcast::state
