#pragma once

#include <memory>
#include <span>
#include <string>

#include "common/wire/collision/collision.h"
#include "common/wire/ik/ik.h"
#include "server/rigs/contents.h"

// IK problems as they stand on a stored rig, whose styles they may name.
namespace rigcast::state {

// These two throw kNotFound, suggesting a near name.
const v1::StyleInfo& style_at(const Contents& stored, const std::string& name);
std::shared_ptr<const style::Prior> prior_of(const Contents& stored, const std::string& name);

// The scene keeps the rig's structure alive.
std::shared_ptr<const collision::Scene> read_scene(
    const std::shared_ptr<const Structure>& structure, const v1::Collisions& collisions = {});

// As wire::read_problem(), with the styles, the collisions and the anatomy.
void read_problem(const Contents& stored, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem,
                  wire::Targets targets = wire::Targets::kInGoals);

// For a solve that starts from `pose`: lays the request's seed over it, and reads the problem. The
// seed takes the passive joints along, and a loop that it leaves open becomes part of the problem.
void read_seeded_problem(const Contents& stored, const v1::SolveIkRequest& request, Pose& pose,
                         ik::Problem& problem, wire::Targets targets = wire::Targets::kInGoals);

// As wire::write_answer(), with where the styles ended, the contacts, and what `request` asks for.
// `options` are those that were solved with.
void write_answer(const Skeleton& skeleton, const v1::SolveIkRequest& request,
                  const ik::Options& options, const ik::Answer& answer, v1::SolveIkResponse& out);

}  // namespace rigcast::state
