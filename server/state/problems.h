#pragma once

#include <memory>
#include <span>
#include <string>

#include "state/contents.h"
#include "wire/ik.h"

// IK problems as they stand on a stored rig, whose styles they may name.
namespace rigcast::state {

// These two throw kNotFound, suggesting a near name.
const v1::StyleInfo& style_at(const Contents& stored, const std::string& name);
std::shared_ptr<const style::Prior> prior_of(const Contents& stored, const std::string& name);

// As wire::read_problem(), with the styles.
void read_problem(const Contents& stored, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem,
                  wire::Targets targets = wire::Targets::kInGoals);

// As wire::write_answer(), with where the problem's styles ended.
void write_answer(const Skeleton& skeleton, std::span<const ik::StyleUse> styles,
                  const ik::Answer& answer, v1::SolveIkResponse& out);

}  // namespace rigcast::state
