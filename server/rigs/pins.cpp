#include "state/pins.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "model/error.h"
#include "model/validate.h"
#include "state/limits.h"
#include "wire/ik.h"

namespace rigcast::state {
namespace {

enum class PinRank { kFirm, kRequest, kYielding };

void check_pin(const Skeleton& skeleton, const v1::Pin& pin) {
  ik::Problem problem;
  problem.goals.push_back(wire::read_goal(skeleton, pin.goal()));
  ik::validate(skeleton, problem);
}

}  // namespace

v1::Pin accept_pin(const Skeleton& skeleton, v1::Pin pin, const std::string& user) {
  if (pin.name().empty()) pin.set_name(pin.goal().node());
  require_name(pin.name(), "pin");
  in_context("pin", pin.name(), [&] { check_pin(skeleton, pin); });
  pin.set_user(user);
  pin.DiscardUnknownFields();
  return pin;
}

void put_pin(Items& items, const v1::Pin& pin) {
  internal::Item item;
  item.set_name(pin.name());
  *item.mutable_pin() = pin;
  put(items, std::move(item));
  if (items_of(items, internal::Item::kPin).size() > kMaxPins) {
    fail(ErrorCode::kResourceExhausted, "a rig may have {} pins; remove one first", kMaxPins);
  }
}

v1::PinList pins_of(const Items& items) {
  v1::PinList list;
  for (const internal::Item* item : items_of(items, internal::Item::kPin)) {
    *list.add_pins() = item->pin();
  }
  return list;
}

Contents without_loose_pins(Contents contents) {
  std::vector<std::string> loose;
  for (const internal::Item* item : items_of(*contents.items, internal::Item::kPin)) {
    try {
      check_pin(contents.skeleton(), item->pin());
    } catch (const Error&) {
      loose.push_back(item->name());
    }
  }
  if (loose.empty()) return contents;
  Items items = *contents.items;
  for (const std::string& name : loose) items.erase({internal::Item::kPin, name});
  return with_items(std::move(contents), std::move(items));
}

void add_pins(const Skeleton& skeleton, const v1::PinList& pins, ik::Problem& problem) {
  if (pins.pins().empty()) return;
  std::vector<std::pair<PinRank, int>> ranks;
  ranks.reserve(problem.goals.size() + pins.pins().size());
  for (const ik::Goal& goal : problem.goals) ranks.emplace_back(PinRank::kRequest, goal.priority);
  for (const v1::Pin& pin : pins.pins()) {
    problem.goals.push_back(wire::read_goal(skeleton, pin.goal()));
    ranks.emplace_back(pin.yielding() ? PinRank::kYielding : PinRank::kFirm, pin.goal().priority());
  }
  const std::set<std::pair<PinRank, int>> levels(ranks.begin(), ranks.end());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    problem.goals[i].priority =
        static_cast<int>(std::distance(levels.begin(), levels.find(ranks[i])));
  }
}

bool PinSolver::meet(const Skeleton& skeleton, const v1::PinList& pins, Pose& pose,
                     const ik::Cancelled& cancelled) {
  if (pins.pins().empty()) return true;
  if (!workspace_) workspace_.emplace();
  ik::Problem problem;
  problem.options.search = ik::Search::kLocal;
  add_pins(skeleton, pins, problem);
  ik::solve(skeleton, problem, pose, *workspace_, answer_, cancelled);
  pose = answer_.pose;
  return answer_.outcome == ik::Outcome::kReached;
}

}  // namespace rigcast::state
