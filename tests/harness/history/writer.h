#pragma once

#include <functional>
#include <random>
#include <stop_token>
#include <string>
#include <vector>

#include "tests/harness/history/recording.h"

namespace rigcast::test {

inline std::string writer_name(int index) { return fmt::format("writer {}", index); }

// One user who sets counters and undoes, as a seed decides, and records what is acknowledged. No
// two changes set the same value.
class CounterWriter {
 public:
  // Makes a call as the user writer_name(index), until it gets an answer or a refusal.
  using Send = std::function<void(const google::protobuf::Message& request,
                                  google::protobuf::Message& response)>;

  CounterWriter(std::string rig, int index, unsigned seed, Recording& recording, Send send);

  void run(const std::stop_token& stop);

  // One change, which is never refused. It sets a counter to next_value().
  void write();
  [[nodiscard]] double next_value() const { return last_value_ + 1; }

  // An attempt that a frozen server held back may apply after another has been refused. Sending
  // the request once more tells, by its id, whether that has happened.
  void repeat_refused_undos();

 private:
  struct Undo {
    v1::UndoRequest request;
    std::uint64_t after = 0;
  };

  void step();
  // False if it was refused.
  bool undo(const Undo& undo);
  void update(const v1::UpdatePoseRequest& request);
  [[nodiscard]] v1::UpdatePoseRequest next_update(int counters);

  std::string rig_;
  std::string name_;
  Recording& recording_;
  Send send_;
  std::mt19937 random_;
  double last_value_;
  std::vector<Undo> refused_undos_;
};

}  // namespace rigcast::test
