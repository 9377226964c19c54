#include "tests/integration/server/durability/recording.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

namespace rigcast::test {

void Recording::add(Acknowledged change) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::max(latest_, change.revision);
  const auto place =
      std::ranges::upper_bound(changes_, change.revision, {}, &Acknowledged::revision);
  changes_.insert(place, std::move(change));
}

void Recording::add(Sighting sighting) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::max(latest_, sighting.state.revision);
  sightings_.push_back(std::move(sighting));
}

std::uint64_t Recording::latest_revision() const {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

std::uint64_t Recording::latest_seen_by(const std::string& observer) const {
  const std::scoped_lock lock(mutex_);
  const auto last =
      std::ranges::find(sightings_.rbegin(), sightings_.rend(), observer, &Sighting::observer);
  return last == sightings_.rend() ? 0 : last->state.revision;
}

std::vector<Counters> Recording::model() const {
  std::vector<Counters> poses(2);
  for (const char* name : kCounterNames) poses[1][name] = 0;
  for (const Acknowledged& change : changes_) {
    Counters pose = poses.back();
    for (const auto& [name, joint] : change.request.joints()) pose[name] = joint.value();
    if (change.undid != 0) {
      for (const auto& [name, before] : poses.at(change.undid - 1)) {
        if (poses.at(change.undid).at(name) != before) pose[name] = before;
      }
    }
    poses.push_back(std::move(pose));
  }
  return poses;
}

void Recording::check_each_change_applied_once(std::uint64_t last) const {
  for (std::size_t i = 0; i < changes_.size(); ++i) ASSERT_EQ(changes_[i].revision, i + 2);
  ASSERT_EQ(changes_.size() + 1, last);
}

void Recording::check_expected_revisions_held() const {
  for (const Acknowledged& change : changes_) {
    if (change.request.has_expected_revision()) {
      ASSERT_EQ(change.revision, change.request.expected_revision() + 1);
    }
  }
}

void Recording::check_sightings_match_the_model() const {
  const std::vector<Counters> poses = model();
  for (const Sighting& sighting : sightings_) {
    ASSERT_EQ(sighting.state.values, poses.at(sighting.state.revision))
        << sighting.observer << " at revision " << sighting.state.revision;
  }
}

void Recording::check_nobody_went_back_in_time() const {
  std::map<std::string, std::uint64_t> last_seen;
  for (const Sighting& sighting : sightings_) {
    std::uint64_t& last = last_seen[sighting.observer];
    ASSERT_GE(sighting.state.revision, std::max(last, sighting.at_least)) << sighting.observer;
    last = sighting.state.revision;
  }
}

void Recording::check_history_names_the_authors(const v1::ListHistoryResponse& history) const {
  ASSERT_EQ(history.changes_size(), changes_.size() + 1);
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    const v1::Change& listed = history.changes(static_cast<int>(changes_.size() - 1 - i));
    ASSERT_EQ(listed.revision(), changes_[i].revision);
    ASSERT_EQ(listed.user(), changes_[i].user);
    if (changes_[i].undid != 0) {
      ASSERT_EQ(changes_.at(changes_[i].undid - 2).user, listed.user());
    }
  }
}

}  // namespace rigcast::test
