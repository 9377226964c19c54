#pragma once

#include <list>
#include <thread>
#include <vector>

#include "tests/integration/cluster/faults/testbed.h"

namespace rigcast::test {

// Writers, readers and watchers that use all the servers at once, and record what they see.
class Crowd {
 public:
  static constexpr int kWriters = 3;

  Crowd(const Testbed& testbed, Recording& recording, unsigned seed);

  // To be called with every fault mended. Each watcher must then get the last state, and each retry
  // the answer that its request had.
  void finish();

 private:
  void expect_retries_answer_as_before() const;

  const Testbed& testbed_;
  Recording& recording_;
  std::list<CounterWriter> writers_;
  std::list<std::jthread> writing_;
  std::list<std::jthread> observing_;
};

}  // namespace rigcast::test
