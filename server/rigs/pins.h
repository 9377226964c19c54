#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/ik/solve.h"
#include "rigcast/v1/watch_service.pb.h"
#include "server/rigs/contents.h"

namespace rigcast::state {

// A pin whose goal is resolved against one skeleton.
struct Pin {
  ik::Goal goal;
  v1::Pin message;  // For the journal and replies.

  [[nodiscard]] const std::string& name() const { return message.name(); }
  [[nodiscard]] bool yielding() const { return message.yielding(); }
};

// Pins are immutable and shared, so lists are cheap to copy, and compare by identity.
using Pins = std::vector<std::shared_ptr<const Pin>>;

// Checks a pin from a request against the skeleton, and fills in its name and user.
v1::Pin accept_pin(const Skeleton& skeleton, v1::Pin pin, const std::string& user);

std::shared_ptr<const Pin> resolve_pin(const Skeleton& skeleton, const v1::Pin& pin);

// The stored pins, sorted by name.
Pins resolve_pins(const Contents& stored);

// Puts each of `over` in the sorted list, in the place of any pin of its name.
void overlay_pins(const Pins& over, Pins& sorted);

// Adds or replaces an accepted pin. Throws if that makes too many.
void put_pin(Items& items, const v1::Pin& pin);

v1::PinList pin_list(const Items& items);
v1::PinList pin_list(const Pins& pins);

// Drops the pins that the structure cannot serve, as when their node has been removed.
Contents without_dangling_pins(Contents contents);

// Appends the pins' goals, and renumbers all priorities so that the problem's own goals rank below
// firm pins and above yielding ones.
void add_pins(const Pins& pins, ik::Problem& problem);

// Spares frames and drag steps from resolving a rig's stored pins again while they, and its
// structure, stay the same. For one thread at a time.
class PinCache {
 public:
  // Good until the next call.
  const Pins& of(const Contents& stored);

 private:
  // Weak, so that a structure is freed as soon as it is replaced.
  std::weak_ptr<const Structure> structure_;
  std::weak_ptr<const Items> items_;
  Pins pins_;
};

// Moves poses to meet pins, by a local solve. It takes no memory until there is a pin.
class PinSolver {
 public:
  // Whether all are reached.
  bool meet(const Skeleton& skeleton, const Pins& pins, Pose& pose,
            const ik::Cancelled& cancelled = {});

 private:
  std::optional<ik::Workspace> workspace_;
  ik::Answer answer_;
};

}  // namespace rigcast::state
