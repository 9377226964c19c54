#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "rigcast/v1/history_service.pb.h"
#include "tests/integration/server/durability/counters.h"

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
};

// A state that was read or watched.
struct Sighting {
  std::string observer;
  CountersAt state;
  // The latest revision that anyone had seen or been acknowledged before a read was sent.
  std::uint64_t at_least = 0;
};

class Recording {
 public:
  // These are thread-safe.
  void add(Acknowledged change);
  void add(Sighting sighting);
  [[nodiscard]] std::uint64_t latest_revision() const;
  [[nodiscard]] std::uint64_t latest_seen_by(const std::string& observer) const;

  // The rest are for when the clients have stopped.
  [[nodiscard]] const std::vector<Acknowledged>& changes() const { return changes_; }

  // Nothing was lost and no retry applied twice: revisions 2 to `last` have one change each.
  void check_each_change_applied_once(std::uint64_t last) const;
  void check_expected_revisions_held() const;
  // No state was torn, and none was shown that a crash then took back.
  void check_sightings_match_the_model() const;
  void check_nobody_went_back_in_time() const;
  void check_history_names_the_authors(const v1::ListHistoryResponse& history) const;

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
