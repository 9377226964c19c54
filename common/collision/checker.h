#pragma once

#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "common/collision/broad_phase.h"
#include "common/collision/geometry/queries.h"
#include "common/collision/placement.h"

namespace rigcast::collision {

// Asked now and then, on the calling thread. True makes the work throw kCancelled.
using Cancelled = std::function<bool()>;

struct ContactList {
  std::vector<Contact> contacts;  // One for each pair of nodes or obstacles, deepest first.
  bool truncated = false;         // More pairs collide than were asked for.
};

// Checks poses. It holds the memory for that, so keep one for each thread. Its answers depend only
// on the scene and the pose, and "free" is always proved.
class Checker {
 public:
  Checker() = default;
  explicit Checker(const Scene& scene, Cancelled cancelled = {}) {
    attach(scene, std::move(cancelled));
  }

  // The scene must last until the next call.
  void attach(const Scene& scene, Cancelled cancelled = {});

  // What follows speaks of the pose last placed.
  void place(std::span<const double> pose) { placement_.place(pose); }

  // Some pair that is within the margin, or nothing if the pose is free.
  std::optional<Pair> find_collision();
  bool collides(std::span<const double> pose) {
    place(pose);
    return find_collision().has_value();
  }

  // Up to `most` of the pairs that are within `distance`.
  std::vector<Pair> pairs_within(double distance, std::size_t most);
  ContactList contacts(std::size_t most = kMaxContacts);
  // Of a free pose. Nothing if no pair is checked at all.
  std::optional<Contact> nearest();

  [[nodiscard]] double proved_gap(Pair pair, const GapQuery& query) const;
  [[nodiscard]] Contact contact(Pair pair, double cutoff = HUGE_VAL) const;

  [[nodiscard]] const Scene& scene() const { return placement_.scene(); }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  // As BroadPhase's.
  bool for_each_near_pair(double distance, std::span<const double> link_reach,
                          const BroadPhase::Visit& visit) {
    return broad_phase_.for_each_near_pair(placement_, distance, link_reach, visit);
  }
  // Looks for cancellation once in many calls.
  void poll() const;

 private:
  Placement placement_;
  BroadPhase broad_phase_;
  Cancelled cancelled_;
  mutable int polls_ = 0;
  std::vector<Pair> undecided_;
};

}  // namespace rigcast::collision
