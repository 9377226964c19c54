#include "server/rigs/pins.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/model/validate.h"
#include "common/wire/ik/ik.h"
#include "server/rigs/limits.h"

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

std::shared_ptr<const Pin> resolve_pin(const Skeleton& skeleton, const v1::Pin& pin) {
  return std::make_shared<const Pin>(Pin{wire::read_goal(skeleton, pin.goal()), pin});
}

Pins resolve_pins(const Contents& stored) {
  Pins pins;
  for (const internal::Item* item : items_of(*stored.items, internal::Item::kPin)) {
    pins.push_back(resolve_pin(stored.skeleton(), item->pin()));
  }
  return pins;
}

void overlay_pins(const Pins& over, Pins& sorted) {
  for (const std::shared_ptr<const Pin>& pin : over) {
    const auto place = std::ranges::lower_bound(sorted, pin->name(), {}, &Pin::name);
    if (place != sorted.end() && (*place)->name() == pin->name()) {
      *place = pin;
    } else {
      sorted.insert(place, pin);
    }
  }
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

v1::PinList pin_list(const Items& items) {
  v1::PinList list;
  for (const internal::Item* item : items_of(items, internal::Item::kPin)) {
    *list.add_pins() = item->pin();
  }
  return list;
}

v1::PinList pin_list(const Pins& pins) {
  v1::PinList list;
  for (const auto& pin : pins) *list.add_pins() = pin->message;
  return list;
}

Contents without_dangling_pins(Contents contents) {
  std::vector<std::string> dangling;
  for (const internal::Item* item : items_of(*contents.items, internal::Item::kPin)) {
    try {
      check_pin(contents.skeleton(), item->pin());
    } catch (const Error&) {
      dangling.push_back(item->name());
    }
  }
  if (dangling.empty()) return contents;
  Items items = *contents.items;
  for (const std::string& name : dangling) items.erase({internal::Item::kPin, name});
  return with_items(std::move(contents), std::move(items));
}

void add_pins(const Pins& pins, ik::Problem& problem) {
  if (pins.empty()) return;
  std::vector<std::pair<PinRank, int>> ranks;
  ranks.reserve(problem.goals.size() + pins.size());
  for (const ik::Goal& goal : problem.goals) ranks.emplace_back(PinRank::kRequest, goal.priority);
  for (const auto& pin : pins) {
    problem.goals.push_back(pin->goal);
    ranks.emplace_back(pin->yielding() ? PinRank::kYielding : PinRank::kFirm, pin->goal.priority);
  }
  const std::set<std::pair<PinRank, int>> levels(ranks.begin(), ranks.end());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    problem.goals[i].priority =
        static_cast<int>(std::distance(levels.begin(), levels.find(ranks[i])));
  }
}

const Pins& PinCache::of(const Contents& stored) {
  if (structure_.lock() != stored.structure || items_.lock() != stored.items) {
    pins_ = resolve_pins(stored);
    structure_ = stored.structure;
    items_ = stored.items;
  }
  return pins_;
}

bool PinSolver::meet(const Skeleton& skeleton, const Pins& pins, Pose& pose,
                     const ik::Cancelled& cancelled) {
  if (pins.empty()) return true;
  if (!workspace_) workspace_.emplace();
  ik::Problem problem;
  problem.options.search = ik::Search::kLocal;
  add_pins(pins, problem);
  ik::solve(skeleton, problem, pose, *workspace_, answer_, cancelled);
  if (answer_.open_loops.empty()) pose = answer_.pose;
  return answer_.outcome == ik::Outcome::kReached;
}

}  // namespace rigcast::state
