#include "common/mesh/examples/logarithms.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <queue>
#include <tuple>

#include "common/model/rotation.h"

namespace rigcast::mesh_ik {
namespace {

constexpr double kWholeTurnRad = 2 * std::numbers::pi;

constexpr double kShortRad = 3;  // Safely less than half a turn.

// This near to a whole turn, a little swing throws a rotation's axis far off.
constexpr double kUnsteadyAxisRad = 2;
constexpr int kSteadyingSweeps = 20;

// The dot product of two quaternions that are 16 degrees apart. Neighbours that are more alike turn
// smoothly, and their logarithms should be no further apart than kSmoothGapRad.
constexpr double kSmoothLikeness = 0.99;
constexpr double kSmoothGapRad = 1;

bool is_unsteady(const Eigen::Vector3d& shortest, const Eigen::Vector3d& near) {
  return near.squaredNorm() > kShortRad * kShortRad && near.norm() > kWholeTurnRad / 2 &&
         shortest.norm() < kUnsteadyAxisRad;
}

Eigen::Vector3d logarithm_near(const Eigen::Vector3d& shortest, const Eigen::Vector3d& near) {
  // Most are plainly the shortest. Saying so lets the CPU go on without waiting for `near`.
  if (std::max(near.squaredNorm(), (shortest - near).squaredNorm()) < kShortRad * kShortRad) {
    const Eigen::Vector3d axis = shortest.normalized();
    return shortest.dot(axis) * axis;
  }
  // If it is unsteady, only the twist about the neighbour's axis is kept, and the swing is left to
  // the stretch.
  const Eigen::Vector3d axis = (is_unsteady(shortest, near) ? near : shortest).normalized();
  const double angle_rad = shortest.dot(axis);
  const double turns = std::round((near.dot(axis) - angle_rad) / kWholeTurnRad);
  return (angle_rad + turns * kWholeTurnRad) * axis;
}

// The elements that are not `known`, those nearest to one that is coming first.
std::vector<int> inward_order(const Neighbours& neighbours, std::vector<bool> known) {
  std::vector<int> order;
  const auto add_neighbours = [&](int element) {
    for (const int next : neighbours[element]) {
      if (!known[next]) order.push_back(next);
      known[next] = true;
    }
  };
  const std::vector<bool> shore = known;
  for (int i = 0; i < std::ssize(shore); ++i) {
    if (shore[i]) add_neighbours(i);
  }
  for (std::size_t done = 0; done < order.size();) add_neighbours(order[done++]);
  return order;
}

// An unsteady axis is whichever the spanning tree brought, with the tilt of one far element. This
// fills them in again from all sides, and relaxes each toward the mean of its neighbours'.
void steady_axes(const std::vector<OwnRotation>& own, const Neighbours& neighbours,
                 std::vector<Eigen::Vector3d>& logarithms) {
  std::vector<Eigen::Vector3d> shortest(own.size());
  std::vector<bool> known(own.size());
  for (std::size_t i = 0; i < own.size(); ++i) {
    shortest[i] = rotation_vector(own[i] ? *own[i] : rotation_from_vector(logarithms[i]));
    known[i] = !is_unsteady(shortest[i], logarithms[i]);
  }
  const std::vector<int> order = inward_order(neighbours, known);
  for (int sweep = 0; sweep < kSteadyingSweeps; ++sweep) {
    for (const int element : order) {
      Eigen::Vector3d& logarithm = logarithms[element];
      Eigen::Vector3d sum = Eigen::Vector3d::Zero();
      for (const int next : neighbours[element]) {
        if (known[next] && logarithms[next].dot(logarithm) > 0) sum += logarithms[next];
      }
      known[element] = true;
      if (sum.isZero()) continue;
      logarithm = logarithm_near(shortest[element], logarithm.norm() * sum.normalized());
    }
  }
}

// Turning counts as well as moving, since the tip of a full curl comes back to where it began.
int stillest_element(const std::vector<Element>& elements, const std::vector<OwnRotation>& own,
                     const Vertices& rest, const Vertices& example) {
  const double size = (rest.rowwise().maxCoeff() - rest.rowwise().minCoeff()).norm();
  int stillest = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int i = 0; i < std::ssize(elements); ++i) {
    if (!own[i]) continue;
    const int point = elements[i].corners[0];
    const double motion =
        (example.col(point) - rest.col(point)).norm() + size * own[i]->vec().norm();
    if (motion < least) std::tie(least, stillest) = std::pair(motion, i);
  }
  return stillest;
}

// Gives each element the logarithm nearest to its parent's in Prim's spanning tree, which crosses
// where rotations differ least: a triangle that an example flips becomes a leaf, and misleads no
// other.
//
// Prim's tree covers a smooth region before it leaves it. If the logarithms there agree across
// every link, any other tree gives the same ones. So the region can be flooded instead, without the
// priority queue, which would take most of the time.
class Spreading {
 public:
  enum class Order { kFlooding, kStrict };

  Spreading(const std::vector<OwnRotation>& own, const std::vector<Eigen::Vector3d>& shortest,
            const Neighbours& neighbours, Order order)
      : own_(own),
        shortest_(shortest),
        neighbours_(neighbours),
        floods_(order == Order::kFlooding),
        states_(own.size(), State::kUnreached) {}

  // False if it floods and finds that the order matters, or that an axis is unsteady.
  [[gnu::flatten]] bool spread(int root, std::vector<Eigen::Vector3d>& logarithms) {
    logarithms[root].setZero();
    frontier_.emplace(1, root, root);
    while (!frontier_.empty()) {
      const auto [likeness, to, from] = frontier_.top();
      frontier_.pop();
      if (states_[to] != State::kUnreached) continue;
      if (!reach(to, from, logarithms)) return false;
      for (std::size_t done = 0; done < flooded_.size();) {
        if (!leave(flooded_[done++], logarithms)) return false;
      }
      flooded_.clear();
    }
    return true;
  }

 private:
  enum class State : char { kUnreached, kReached, kLeft };
  using Crossing = std::tuple<double, int, int>;  // Likeness from 0 to 1, to, from.

  bool reach(int to, int from, std::vector<Eigen::Vector3d>& logarithms) {
    states_[to] = State::kReached;
    flooded_.push_back(to);
    const Eigen::Vector3d near = logarithms[from];
    logarithms[to] = own_[to] ? logarithm_near(shortest_[to], near) : near;
    return !floods_ || !own_[to] ||
           !(is_unsteady(shortest_[to], near) || is_unsteady(shortest_[to], logarithms[to]));
  }

  bool leave(int from, std::vector<Eigen::Vector3d>& logarithms) {
    states_[from] = State::kLeft;
    const Eigen::Quaterniond rotation =
        own_[from] ? *own_[from] : rotation_from_vector(logarithms[from]);
    for (const int to : neighbours_[from]) {
      if (states_[to] == State::kLeft) continue;
      const double likeness = own_[to] ? std::abs(own_[to]->dot(rotation)) : 0;
      const bool is_new = states_[to] == State::kUnreached;
      if (!floods_ || likeness < kSmoothLikeness) {
        if (is_new) frontier_.emplace(likeness, to, from);
        continue;
      }
      if (is_new && !reach(to, from, logarithms)) return false;
      if ((logarithms[to] - logarithms[from]).squaredNorm() > kSmoothGapRad * kSmoothGapRad)
        return false;
    }
    return true;
  }

  const std::vector<OwnRotation>& own_;
  const std::vector<Eigen::Vector3d>& shortest_;
  const Neighbours& neighbours_;
  bool floods_;
  std::vector<State> states_;
  std::priority_queue<Crossing> frontier_;
  std::vector<int> flooded_;  // Those reached since the last crossing, in turn.
};

}  // namespace

Logarithms::Logarithms(const std::vector<Element>& elements, const Vertices& rest_points)
    : elements_(elements),
      rest_points_(rest_points),
      neighbours_(elements, static_cast<int>(rest_points.cols())),
      rest_frames_(polar_frames(elements, rest_points)),
      own_(elements.size()),
      shortest_(elements.size()),
      logarithms_(elements.size()) {}

void Logarithms::find(const Vertices& example_points) {
  find_own_rotations(elements_, rest_frames_, example_points, own_);
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    if (own_[i]) shortest_[i] = rotation_vector(*own_[i]);
  }
  const int root = stillest_element(elements_, own_, rest_points_, example_points);
  const auto spread = [&](Spreading::Order order) {
    return Spreading(own_, shortest_, neighbours_, order).spread(root, logarithms_);
  };
  are_steady_ = spread(Spreading::Order::kFlooding);
  if (are_steady_) return;
  spread(Spreading::Order::kStrict);
  steady_axes(own_, neighbours_, logarithms_);
}

Eigen::Quaterniond Logarithms::exponential(int element) const {
  return are_steady_ && own_[element] ? *own_[element] : rotation_from_vector(logarithms_[element]);
}

}  // namespace rigcast::mesh_ik
