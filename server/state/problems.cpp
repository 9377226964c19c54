#include "state/problems.h"

#include "model/error.h"
#include "wire/style.h"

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

void read_problem(const Contents& stored, const v1::SolveIkRequest& request,
                  std::span<const double> seed, ik::Problem& problem, wire::Targets targets) {
  wire::read_problem(stored.skeleton(), request, seed, problem, targets);
  problem.options.styles.clear();
  if (!request.has_style()) return;
  problem.options.styles = wire::read_styles(
      request.style(), [&](const std::string& name) { return prior_of(stored, name); });
}

void write_answer(const Skeleton& skeleton, std::span<const ik::StyleUse> styles,
                  const ik::Answer& answer, v1::SolveIkResponse& out) {
  wire::write_answer(skeleton, answer, out);
  if (!styles.empty()) wire::write_style_result(styles, answer.latents, *out.mutable_style());
}

}  // namespace rigcast::state
