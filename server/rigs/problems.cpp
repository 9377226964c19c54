#include "server/rigs/problems.h"

#include "common/base/error.h"
#include "common/ik/solve.h"
#include "common/wire/ik/style.h"
#include "common/wire/pose.h"

namespace rigcast::state {

const v1::StyleInfo& style_at(const Contents& stored, const std::string& name) {
  const Items& items = *stored.items;
  if (const auto found = items.find({internal::Item::kStyle, name}); found != items.end()) {
    return found->second.style();
  }
  if (items_of(items, internal::Item::kStyle).empty()) {
    fail(ErrorCode::kNotFound, "no style '{}', nor any other; train one first", name);
  }
  return item_at(items, internal::Item::kStyle, name).style();
}

std::shared_ptr<const style::Prior> prior_of(const Contents& stored, const std::string& name) {
  const std::string& hash = style_at(stored, name).hash();
  return in_context("style", name, [&] { return stored.structure->priors->open(hash); });
}

std::shared_ptr<const collision::Scene> read_scene(
    const std::shared_ptr<const Structure>& structure, const v1::Collisions& collisions) {
  Solids& solids = *structure->solids;
  const auto find_mesh = [&](const v1::Obstacle& obstacle) { return solids.mesh_of(obstacle); };
  return std::make_shared<const collision::Scene>(
      std::shared_ptr<const collision::Model>(structure, &solids.model()),
      wire::read_obstacles(collisions, find_mesh), collisions.margin());
}

void read_problem(const Contents& stored, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem, wire::Targets targets) {
  wire::read_problem(stored.skeleton(), request, seed, problem, targets);
  problem.options.collisions =
      request.has_collisions() ? read_scene(stored.structure, request.collisions()) : nullptr;
  const bool needs_body = request.natural() || request.has_floor();
  problem.options.anatomy = needs_body ? stored.structure->humanoid->anatomy() : nullptr;
  problem.options.natural = request.natural();
  problem.options.floor_height =
      request.has_floor() ? std::optional(request.floor()) : std::nullopt;
  problem.options.styles.clear();
  if (!request.has_style()) return;
  problem.options.styles = wire::read_styles(
      request.style(), [&](const std::string& name) { return prior_of(stored, name); });
}

void read_seeded_problem(const Contents& stored, const v1::SolveIkRequest& request, Pose& pose,
                         ik::Problem& problem, wire::Targets targets) {
  const Skeleton& skeleton = stored.skeleton();
  const Pose before = skeleton.loops.empty() ? Pose() : pose;
  const std::vector<int> seeded = wire::read_joints(skeleton, request.seed(), pose);
  const bool open = !ik::close_loops(skeleton, before, seeded, pose).empty();
  read_problem(stored, request, pose, problem, targets);
  problem.options.closes_every_loop = open;
}

void write_answer(const Skeleton& skeleton, const v1::SolveIkRequest& request,
                  const ik::Options& options, const ik::Answer& answer, v1::SolveIkResponse& out) {
  wire::write_answer(skeleton, answer, out);
  if (request.with_joint_names()) {
    for (const int joint : answer.joints) out.add_joint_names(skeleton.joints[joint].name);
  }
  if (!options.styles.empty())
    wire::write_style_result(options.styles, answer.latents, *out.mutable_style());
  if (!options.collisions || !request.has_collisions()) return;
  out.set_colliding(answer.collides);
  wire::write(*options.collisions, answer.contacts, *out.mutable_contacts());
  wire::write_omissions(*options.collisions, out);
}

}  // namespace rigcast::state
