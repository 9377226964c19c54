#pragma once

#include <string>

#include "ik/problem.h"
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

}  // namespace rigcast::state
