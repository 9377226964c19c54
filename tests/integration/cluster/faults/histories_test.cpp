// A crowd goes on while each kind of fault strikes once. The seed fixes their order and what each
// writer does; the scheduler interleaves the rest. scripts/soak runs one seed after another.

#include <algorithm>
#include <cstdlib>
#include <map>

#include "tests/integration/cluster/faults/crowd.h"
#include "tests/integration/cluster/faults/faults.h"

namespace rigcast::test {
namespace {

using Seconds = std::chrono::duration<double>;

struct Tally {
  std::size_t histories = 0;
  std::size_t changes = 0;
  // For each fault survived, the time from its start until a change sent after it was acknowledged.
  std::map<std::string, std::vector<double>> delays_s;
};

unsigned number_from_environment(const char* name, unsigned otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoul(text) : otherwise;
}

void print_tally(Tally tally) {
  fmt::print("\n{} histories with {} acknowledged changes kept every promise.\n\n", tally.histories,
             tally.changes);
  fmt::print("{:<38}{:>8}  {}\n", "Fault", "Survived", "Next change: median, longest");
  for (auto& [name, delays_s] : tally.delays_s) {
    std::ranges::sort(delays_s);
    const double median_s =
        (delays_s[(delays_s.size() - 1) / 2] + delays_s[delays_s.size() / 2]) / 2;
    fmt::print("{:<38}{:>8}  {:>17.2f} s {:>6.2f} s\n", name, delays_s.size(), median_s,
               delays_s.back());
  }
  fmt::print("\n* The change is sent to the owner. The others cannot serve its rigs meanwhile.\n");
}

class FaultyHistory {
 public:
  FaultyHistory(unsigned seed, const std::vector<std::string>& flags)
      : testbed_(Postgres::Standby::kSynchronous, flags),
        random_(seed),
        crowd_(testbed_, recording_, seed),
        prober_(kCountersRig, Crowd::kWriters, seed, recording_,
                [this](const auto& request, auto& response) { send_probe_(request, response); }) {}

  void run(Tally& tally) {
    std::vector<Fault> faults = all_faults();
    std::ranges::shuffle(faults, random_);
    for (const Fault& fault : faults) {
      SCOPED_TRACE(fault.name);
      ASSERT_TRUE(crowd_makes_progress());
      tally.delays_s[fault.name].push_back(suffer(fault).count());
    }
    ASSERT_TRUE(crowd_makes_progress());
    crowd_.finish();
    recording_.expect_every_promise_kept(testbed_.machine(0).server.connect(), kCountersRig);
    ++tally.histories;
    tally.changes += recording_.changes().size();
  }

 private:
  bool crowd_makes_progress() {
    const std::uint64_t goal = recording_.latest_revision() + 20 + random_() % 40;
    return wait_until([&] { return recording_.latest_revision() >= goal; });
  }

  Seconds suffer(const Fault& fault) {
    const std::size_t owner = testbed_.owner();
    const std::size_t bystander = (owner + 1 + random_() % 2) % Testbed::kMachines;
    const std::size_t third = 0 + 1 + 2 - owner - bystander;
    send_probe_ = through_any_of({probes_.at(fault.isolates_owner ? owner : third)}, 0, kPatience);
    const Scene scene{testbed_, testbed_.machine(owner), testbed_.machine(bystander),
                      prober_.next_value()};
    const auto began = std::chrono::steady_clock::now();
    fault.inflict(scene);
    prober_.write();
    const Seconds delay = std::chrono::steady_clock::now() - began;
    fault.mend(scene);
    return delay;
  }

  Testbed testbed_;
  std::mt19937 random_;
  Recording recording_;
  Crowd crowd_;
  const std::vector<client::Client> probes_ = testbed_.connect(writer_name(Crowd::kWriters));
  CounterWriter::Send send_probe_;
  CounterWriter prober_;
};

TEST(ClusterFaults, WhatClientsSawKeepsEveryPromise) {
  const Seconds soak(number_from_environment("RIGCAST_SOAK_SECONDS", 0));
  // Most of the time goes in waiting for leases to end, so the short run has short ones.
  const std::vector<std::string> flags(soak.count() == 0 ? 1 : 0, "--lease=1");
  const auto end = std::chrono::steady_clock::now() + soak;
  Tally tally;
  unsigned seed = number_from_environment("RIGCAST_SOAK_SEED", 1);
  do {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    FaultyHistory(seed++, flags).run(tally);
    if (HasFailure()) return;
  } while (std::chrono::steady_clock::now() < end);
  print_tally(tally);
}

}  // namespace
}  // namespace rigcast::test
