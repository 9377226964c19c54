#include "tests/harness/history/recording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace rigcast::test {
namespace {

template <class... Values>
Recording::Verdict broken(fmt::format_string<Values...> format, Values&&... values) {
  return ::testing::AssertionFailure() << fmt::format(format, std::forward<Values>(values)...);
}

}  // namespace

v1::ListHistoryResponse read_history(const client::Client& client, const std::string& rig) {
  v1::ListHistoryRequest request;
  request.set_rig(rig);
  return client.call_paged<v1::ListHistoryResponse>(request);
}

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

Recording::Verdict Recording::acknowledged_changes_survive(
    const v1::ListHistoryResponse& history) const {
  std::map<std::uint64_t, std::string> authors;
  for (const v1::Change& listed : history.changes()) authors[listed.revision()] = listed.user();
  if (!authors.contains(1)) return broken("the history has lost the rig's load");
  std::uint64_t previous = 0;
  for (const Acknowledged& change : changes_) {
    if (authors[change.revision] != change.user || change.revision == previous) {
      return broken("revision {}, acknowledged to {}, is lost", change.revision, change.user);
    }
    if (change.undid != 0 && authors[change.undid] != change.user) {
      return broken("{} undid revision {}, which was another's", change.user, change.undid);
    }
    previous = change.revision;
  }
  if (std::cmp_not_equal(history.changes_size(), changes_.size() + 1)) {
    return broken("the history has {} changes, not {}", history.changes_size(),
                  changes_.size() + 1);
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::each_request_applies_once(std::uint64_t last) const {
  for (std::size_t i = 0; i < changes_.size(); ++i) {
    if (changes_[i].revision != i + 2) {
      return broken("revision {} was acknowledged in place of {}", changes_[i].revision, i + 2);
    }
  }
  if (changes_.size() + 1 != last) {
    return broken("{} requests brought the rig to revision {}", changes_.size(), last);
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::revisions_never_go_back() const {
  for (const Acknowledged& change : changes_) {
    if (change.revision <= change.after) {
      return broken("{} was given revision {} after {}", change.user, change.revision,
                    change.after);
    }
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::reads_see_what_was_acknowledged() const {
  for (const auto& [observer, state, at_least] : sightings_) {
    if (state.revision < at_least) {
      return broken("{} read revision {} after {}", observer, state.revision, at_least);
    }
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::observers_get_states_in_order() const {
  std::map<std::string, std::uint64_t> last_seen;
  for (const auto& [observer, state, at_least] : sightings_) {
    const std::uint64_t last = std::exchange(last_seen[observer], state.revision);
    if (state.revision < last) {
      return broken("{} got revision {} after {}", observer, state.revision, last);
    }
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::expected_revisions_hold() const {
  for (const Acknowledged& change : changes_) {
    const std::uint64_t expected = change.request.expected_revision();
    if (change.request.has_expected_revision() && change.revision != expected + 1) {
      return broken("{} expected revision {}, and made {}", change.user, expected, change.revision);
    }
  }
  return ::testing::AssertionSuccess();
}

Recording::Verdict Recording::sightings_match_the_model() const {
  const std::vector<Counters> poses = model();
  for (const auto& [observer, state, at_least] : sightings_) {
    if (state.revision >= poses.size() || state.values != poses[state.revision]) {
      return broken("{} saw {} at revision {}", observer, state.values, state.revision);
    }
  }
  return ::testing::AssertionSuccess();
}

void Recording::expect_every_promise_kept(const client::Client& client, const std::string& rig) {
  const CountersAt last = read_counters(client, rig);
  add(Sighting{"the last reader", last, latest_revision()});
  EXPECT_TRUE(revisions_never_go_back());
  EXPECT_TRUE(reads_see_what_was_acknowledged());
  EXPECT_TRUE(observers_get_states_in_order());
  EXPECT_TRUE(expected_revisions_hold());
  ASSERT_TRUE(each_request_applies_once(last.revision));
  ASSERT_TRUE(acknowledged_changes_survive(read_history(client, rig)));
  EXPECT_TRUE(sightings_match_the_model());
}

}  // namespace rigcast::test
