#pragma once

#include <optional>

#include "common/ik/answer.h"
#include "common/ik/core/objective.h"

// A body's soles against the floor, where the objective was last evaluated.
namespace rigcast::ik {

// How high above the floor the lowest of the soles is that no goal places. Nothing if goals place
// all.
std::optional<double> height_of_free_soles(const Objective& objective);

// Raises the anatomy's root, which a standing solve cannot otherwise move.
void lift_body(double height, Objective& objective, Values& values);

// Sets `is_below_floor`, and blames the floor for unmet goals at or above a foot that touches it.
void judge_floor(const Objective& objective, std::span<const ClearanceRow> floor_rows,
                 Answer& answer);

}  // namespace rigcast::ik
