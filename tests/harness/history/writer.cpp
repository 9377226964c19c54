#include "tests/harness/history/writer.h"

#include <utility>

namespace rigcast::test {
namespace {

// A lost race, or nothing to undo. The checkers show that these changed nothing.
bool is_fair_refusal(const client::RpcError& error) {
  return error.code() == grpc::ABORTED || error.code() == grpc::FAILED_PRECONDITION;
}

}  // namespace

CounterWriter::CounterWriter(std::string rig, int index, unsigned seed, Recording& recording,
                             Send send)
    : rig_(std::move(rig)),
      name_(writer_name(index)),
      recording_(recording),
      send_(std::move(send)),
      random_(seed * 100 + index),
      last_value_(1e6 * (index + 1)) {}

void CounterWriter::run(const std::stop_token& stop) {
  try {
    while (!stop.stop_requested()) step();
  } catch (const client::RpcError& error) {
    FAIL() << name_ << " got status " << error.code() << ": " << error.what();
  }
}

void CounterWriter::write() { update(next_update(1)); }

void CounterWriter::repeat_refused_undos() {
  for (const Undo& refused : std::exchange(refused_undos_, {})) undo(refused);
}

void CounterWriter::step() {
  const auto choice = random_() % 8;
  if (choice == 0) {
    Undo next{.after = recording_.latest_revision()};
    next.request.set_rig(rig_);
    next.request.set_request_id(fmt::to_string(++last_value_));
    if (!undo(next)) refused_undos_.push_back(next);
    return;
  }
  v1::UpdatePoseRequest request = next_update(2);
  if (choice < 4) {
    const std::uint64_t at_least = recording_.latest_revision();
    v1::GetPoseRequest read;
    read.set_rig(rig_);
    v1::GetPoseResponse pose;
    send_(read, pose);
    recording_.add(Sighting{name_, counters_in(pose), at_least});
    request.set_expected_revision(pose.revision());
  }
  try {
    update(request);
  } catch (const client::RpcError& error) {
    if (!request.has_expected_revision() || !is_fair_refusal(error)) throw;
  }
}

bool CounterWriter::undo(const Undo& undo) {
  v1::UndoResponse response;
  try {
    send_(undo.request, response);
  } catch (const client::RpcError& error) {
    if (!is_fair_refusal(error)) throw;
    return false;
  }
  const v1::Change& change = response.change();
  recording_.add(Acknowledged{change.revision(), name_, {}, change.target_revision(), undo.after});
  return true;
}

void CounterWriter::update(const v1::UpdatePoseRequest& request) {
  const std::uint64_t after = recording_.latest_revision();
  v1::UpdatePoseResponse response;
  send_(request, response);
  recording_.add(Acknowledged{response.revision(), name_, request, 0, after});
}

v1::UpdatePoseRequest CounterWriter::next_update(int counters) {
  Counters values;
  for (int i = 0; i < counters; ++i) {
    values[kCounterNames.at(random_() % kCounterNames.size())] = ++last_value_;
  }
  v1::UpdatePoseRequest request = set_counters(rig_, values);
  request.set_request_id(fmt::to_string(last_value_));
  return request;
}

}  // namespace rigcast::test
