#include "common/mesh/solver/weight_search.h"

#include <algorithm>

#include "common/mesh/solver/cost.h"

namespace rigcast::mesh_ik {
namespace {

constexpr int kColdStarts = 3;
constexpr int kMaxProposals = 8;  // A coarse mesh that needs more is of little help.
// Where one mesh has this many times the other's energy, their curvatures may differ as much.
constexpr double kMostEnergyRatio = 2;

// Of the cost. A coarse mesh may be wrong about a small gain, but not about one this large.
constexpr double kPlainGain = 0.5;
// Of that gain: how far the two meshes may disagree about the cost that is left.
constexpr double kMostDisagreement = 0.25;

// A search on a large mesh, whose coarse mesh proposes each step. Nearly all of its time goes to
// fitting the fine mesh, so it does that as seldom as it can.
class GuidedDescent {
 public:
  explicit GuidedDescent(const WeightSearch& search)
      : search_(search),
        coarse_targets_(search.coarse->targets(search.targets)),
        coarse_(search.coarse->mesh, coarse_targets_, search.options),
        fine_(search.mesh, search.targets, search.options) {}

  Found run(const Eigen::VectorXd& start) {
    rough_ = coarse_.fit(start);
    std::optional<Found> leapt = leap();
    Found found = leapt ? std::move(*leapt) : Found{.fit = fine_.fit(start)};
    if (!follow_proposals(found)) fine_.run(found);
    return found;
  }

 private:
  [[nodiscard]] double cost(const Fit& fit) const { return cost_of(search_.mesh.space(), fit); }

  [[nodiscard]] bool energies_agree(const Fit& fine) const {
    const double coarse = fine.energy - coarse_.lift();
    return std::max(coarse, fine.energy) <= kMostEnergyRatio * std::min(coarse, fine.energy);
  }

  // After a handle has moved, the start is often so plainly wrong that the coarse mesh can take the
  // first step alone. Otherwise the search begins at the start, and stays there if that is best.
  std::optional<Found> leap() {
    Found proposal{.fit = rough_};
    Descent(search_.coarse->mesh, coarse_targets_, search_.options).run(proposal);
    const double gain = cost(rough_) - cost(proposal.fit);
    if (!(gain > kPlainGain * cost(rough_))) return std::nullopt;
    Fit fit = fine_.fit(proposal.fit.weights);
    if (!(std::abs(cost(fit) - cost(proposal.fit)) < kMostDisagreement * gain)) return std::nullopt;
    rough_ = std::move(proposal.fit);
    return Found{.fit = std::move(fit), .iterations = 1};
  }

  // The coarse mesh is given the fine one's energy and slope at the present weights, and descends
  // as far as it can. So it errs only in how the energy bends, and stands still where the fine mesh
  // would. False if the fine mesh has to finish the search.
  bool follow_proposals(Found& found) {
    while (found.iterations < std::min(kMaxProposals, search_.options.max_iterations)) {
      if (is_exact(search_.mesh.space(), found.fit)) return true;
      coarse_.align(found.fit, rough_);
      Found proposal{.fit = std::move(rough_)};
      coarse_.propose(proposal);
      if (proposal.iterations == 0) return energies_agree(found.fit);
      rough_ = std::move(proposal.fit);
      Fit next = fine_.fit(rough_.weights);
      if (!(cost(next) < cost(found.fit))) return false;
      found.fit = std::move(next);
      ++found.iterations;
    }
    return false;
  }

  const WeightSearch& search_;
  Targets coarse_targets_;
  Descent coarse_;
  Descent fine_;
  Fit rough_;  // The coarse mesh's, at the present weights.
};

// Shape 0 is the rest shape.
Eigen::VectorXd weights_of_shape(const ExampleSpace& space, int shape) {
  Eigen::VectorXd weights = Eigen::VectorXd::Zero(space.examples());
  if (shape > 0) weights[shape - 1] = 1;
  return weights;
}

}  // namespace

Found improve_weights(const WeightSearch& search, const Eigen::VectorXd& start) {
  if (search.coarse != nullptr) return GuidedDescent(search).run(start);
  Descent descent(search.mesh, search.targets, search.options);
  Found found{.fit = descent.fit(start)};
  descent.run(found);
  return found;
}

Found find_weights(const WeightSearch& search) {
  const ExampleSpace& space = search.mesh.space();
  std::vector<std::pair<double, int>> ranking;
  for (int shape = 0; shape <= space.examples(); ++shape) {
    throw_if_cancelled(search.options.cancelled);
    Fit fit =
        fit_points(search.mesh, search.targets, weights_of_shape(space, shape), Slope::kUnwanted);
    if (is_exact(space, fit)) return {.fit = std::move(fit)};
    ranking.emplace_back(cost_of(space, fit), shape);
  }
  std::ranges::sort(ranking);

  Found best;
  int iterations = 0;
  for (int i = 0; i < std::min(kColdStarts, space.examples() + 1); ++i) {
    Found found = improve_weights(search, weights_of_shape(space, ranking[i].second));
    iterations += found.iterations;
    if (i == 0 || cost_of(space, found.fit) < cost_of(space, best.fit)) best = std::move(found);
  }
  best.iterations = iterations;
  return best;
}

}  // namespace rigcast::mesh_ik
