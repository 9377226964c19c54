#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "rigcast/v1/history_service.pb.h"
#include "tests/harness/history/counters.h"

// What clients saw of one rig, and a checker for each promise made to them.
namespace rigcast::test {

// A change that the server acknowledged.
struct Acknowledged {
  std::uint64_t revision = 0;
  std::string user;
  // As sent; empty for an undo.
  v1::UpdatePoseRequest request;
  // For an undo, the revision that the server said it reverted.
  std::uint64_t undid = 0;
  // The latest revision that anyone had seen or been acknowledged before it was first sent.
  std::uint64_t after = 0;
};

// A state that was read or watched.
struct Sighting {
  std::string observer;
  CountersAt state;
  // The latest revision that anyone had seen or been acknowledged before a read was sent.
  std::uint64_t at_least = 0;
};

v1::ListHistoryResponse read_history(const client::Client& client, const std::string& rig);

class Recording {
 public:
  using Verdict = ::testing::AssertionResult;

  // These are thread-safe.
  void add(Acknowledged change);
  void add(Sighting sighting);
  [[nodiscard]] std::uint64_t latest_revision() const;
  [[nodiscard]] std::uint64_t latest_seen_by(const std::string& observer) const;

  // The rest are for when the clients have stopped.
  [[nodiscard]] const std::vector<Acknowledged>& changes() const { return changes_; }

  // `history` is the rig's whole history at the end. It must name each change's author.
  [[nodiscard]] Verdict acknowledged_changes_survive(const v1::ListHistoryResponse& history) const;
  // Revisions 2 to `last` have one acknowledged change each, so no retry made one of its own.
  [[nodiscard]] Verdict each_request_applies_once(std::uint64_t last) const;
  [[nodiscard]] Verdict revisions_never_go_back() const;
  [[nodiscard]] Verdict reads_see_what_was_acknowledged() const;
  [[nodiscard]] Verdict observers_get_states_in_order() const;
  [[nodiscard]] Verdict expected_revisions_hold() const;
  // No state was torn, and none was shown that a crash then took back. It needs the first two
  // promises to hold.
  [[nodiscard]] Verdict sightings_match_the_model() const;

  // Reads the rig and its history, and runs all the checkers.
  void expect_every_promise_kept(const client::Client& client, const std::string& rig);

 private:
  // The pose at each revision, by applying the changes in turn.
  [[nodiscard]] std::vector<Counters> model() const;

  mutable std::mutex mutex_;
  // By revision.
  std::vector<Acknowledged> changes_;
  std::vector<Sighting> sightings_;
  std::uint64_t latest_ = 1;
};

}  // namespace rigcast::test
