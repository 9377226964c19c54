#pragma once

#include <span>

#include "common/ik/answer.h"
#include "common/ik/problem.h"
#include "common/kinematics/skeleton.h"
#include "rigcast/v1/ik.pb.h"
#include "rigcast/v1/ik_service.pb.h"

// Readers refuse unknown names and bad numbers. The rest is left to ik::validate().
namespace rigcast::wire {

// Where targets come from. Packed ones replace a goal's own, which may then be any placeholder.
enum class Targets { kInGoals, kPacked };

ik::Goal read_goal(const Skeleton& skeleton, const v1::Goal& goal,
                   Targets targets = Targets::kInGoals);

// Overwrites `problem`, reusing its memory. Reads no `rig`, `collisions` or `seed`: lay the seed
// over the current pose with read_joints() first. Fields that the posture leaves out are the
// seed's.
void read_problem(const Skeleton& skeleton, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem,
                  Targets targets = Targets::kInGoals);

v1::Outcome to_wire(ik::Outcome outcome);
void write(const ik::GoalResult& result, v1::GoalResult& out);

// Everything but `revision`, `rig_id`, `sequence` and `seconds`.
void write_answer(const Skeleton& skeleton, const ik::Answer& answer, v1::SolveIkResponse& out);

// What the caller should know about solving with these options for these moving joints.
void write_warnings(const Skeleton& skeleton, const ik::Options& options,
                    std::span<const int> joints,
                    google::protobuf::RepeatedPtrField<std::string>& warnings);

// Where each of these joints lies in a packed row.
void write_layout(const Skeleton& skeleton, std::span<const int> joints,
                  google::protobuf::RepeatedPtrField<std::string>& names,
                  google::protobuf::RepeatedPtrField<v1::JointLayout>& layout);

}  // namespace rigcast::wire
