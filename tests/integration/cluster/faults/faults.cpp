#include "tests/integration/cluster/faults/faults.h"

#include <csignal>
#include <thread>

namespace rigcast::test {
namespace {

using Action = std::function<void(const Scene&)>;

Machine& owner_in(const Scene& scene) { return scene.owner; }
Machine& bystander_in(const Scene& scene) { return scene.bystander; }

Action signal_to(Machine& (*victim)(const Scene&), int number) {
  return [=](const Scene& scene) { victim(scene).server.process().signal(number); };
}

Action restart_of(Machine& (*victim)(const Scene&)) {
  return [=](const Scene& scene) { victim(scene).server.restart(); };
}

Action on_database_links(void (Proxy::*action)()) {
  return [=](const Scene& scene) {
    for (Proxy& link : scene.owner.to_databases) (link.*action)();
  };
}

Action on_peer_link(void (Proxy::*action)()) {
  return [=](const Scene& scene) { (scene.owner.from_peers.*action)(); };
}

// For a fault that holds up no change, and so would be mended before the crowd had met it.
Action after_a_while(Action mend) {
  return [mend = std::move(mend)](const Scene& scene) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1'200));
    mend(scene);
  };
}

void restart_after_clean_stop(const Scene& scene) {
  EXPECT_EQ(scene.owner.server.process().wait().status, 0);
  scene.owner.server.restart();
}

// On a busy machine a short lease may lapse, so any server may be the one that stores the change.
void lose_next_reply(const Scene& scene) {
  for (std::size_t i = 0; i < Testbed::kMachines; ++i) {
    lose_reply_to_change(scene.testbed.machine(i), scene.next_value);
  }
}

void expect_a_reply_lost(const Scene& scene) {
  int lost = 0;
  for (std::size_t i = 0; i < Testbed::kMachines; ++i)
    lost += lost_replies(scene.testbed.machine(i));
  EXPECT_GT(lost, 0);
}

void crash_and_restart_primary(const Scene& scene) {
  scene.testbed.primary().kill();
  scene.testbed.primary().start();
}

// The standby is frozen first, so the primary dies with commits that wait for it.
void replace_primary(const Scene& scene) {
  scene.testbed.standby().freeze();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  scene.testbed.primary().kill();
  scene.testbed.standby().thaw();
  scene.testbed.promote_standby();
}

void add_standby(const Scene& scene) {
  scene.testbed.standby().follow(scene.testbed.primary(), Postgres::Standby::kSynchronous);
}

}  // namespace

std::vector<Fault> all_faults() {
  return {
      {"owner killed", signal_to(owner_in, SIGKILL), restart_of(owner_in)},
      {"owner frozen", signal_to(owner_in, SIGSTOP), signal_to(owner_in, SIGCONT)},
      {"owner stopped", signal_to(owner_in, SIGTERM), restart_after_clean_stop},
      {"owner cut off from the database", on_database_links(&Proxy::cut),
       on_database_links(&Proxy::mend)},
      {"owner's link to the database silent", on_database_links(&Proxy::black_hole),
       on_database_links(&Proxy::mend)},
      {"owner cut off from the others *", on_peer_link(&Proxy::cut),
       after_a_while(on_peer_link(&Proxy::mend)), true},
      {"owner's link from the others silent *", on_peer_link(&Proxy::black_hole),
       after_a_while(on_peer_link(&Proxy::mend)), true},
      {"another server killed", signal_to(bystander_in, SIGKILL), restart_of(bystander_in)},
      {"another server frozen", signal_to(bystander_in, SIGSTOP),
       after_a_while(signal_to(bystander_in, SIGCONT))},
      {"reply lost after its commit", lose_next_reply, expect_a_reply_lost},
      {"primary killed and restarted", crash_and_restart_primary, [](const Scene&) {}},
      {"primary killed, standby promoted", replace_primary, add_standby},
  };
}

// A record holds the value as protobuf writes a double, and no other statement does.
void lose_reply_to_change(Machine& machine, double value) {
  for (Proxy& link : machine.to_databases) {
    link.drop_reply_to(std::string(reinterpret_cast<const char*>(&value), sizeof value));
  }
}

int lost_replies(const Machine& machine) {
  return machine.to_databases[0].dropped_replies() + machine.to_databases[1].dropped_replies();
}

}  // namespace rigcast::test
