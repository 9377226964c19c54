#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/integration/cluster/faults/testbed.h"

namespace rigcast::test {

// The servers at the moment of a fault.
struct Scene {
  Testbed& testbed;
  Machine& owner;
  Machine& bystander;
  // The value that the change after the fault sets. The third server is sent that change.
  double next_value = 0;
};

struct Fault {
  std::string name;
  std::function<void(const Scene&)> inflict;
  // Called once a change has been acknowledged in spite of the fault.
  std::function<void(const Scene&)> mend;
  // The owner keeps its lease but the others cannot reach it, so that change is sent to the owner.
  bool isolates_owner = false;
};

std::vector<Fault> all_faults();

// Has the database commit the change that sets this value, and the machine never hear of it.
void lose_reply_to_change(Machine& machine, double value);
int lost_replies(const Machine& machine);

}  // namespace rigcast::test
