#pragma once

#include <optional>
#include <string>

#include "ik/solve.h"
#include "rigcast/v1/watch_service.pb.h"
#include "state/contents.h"

namespace rigcast::state {

// Checks a pin from a request against the skeleton, and fills in its name and user.
v1::Pin accept_pin(const Skeleton& skeleton, v1::Pin pin, const std::string& user);

// Adds or replaces an accepted pin. Throws if that makes too many.
void put_pin(Items& items, const v1::Pin& pin);

v1::PinList pins_of(const Items& items);

// Drops the pins that the structure cannot serve, as when their node has been removed.
Contents without_loose_pins(Contents contents);

// Appends the pins' goals, and renumbers all priorities so that the problem's own goals rank below
// firm pins and above yielding ones.
void add_pins(const Skeleton& skeleton, const v1::PinList& pins, ik::Problem& problem);

// Moves poses to meet pins, by a local solve. It takes no memory until there is a pin.
class PinSolver {
 public:
  // Whether all are reached.
  bool meet(const Skeleton& skeleton, const v1::PinList& pins, Pose& pose,
            const ik::Cancelled& cancelled = {});

 private:
  std::optional<ik::Workspace> workspace_;
  ik::Answer answer_;
};

}  // namespace rigcast::state
