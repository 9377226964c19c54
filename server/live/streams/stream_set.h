#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "common/model/joint_state.h"
#include "server/rigs/change.h"

namespace rigcast::state {

// The streams of joint states on one rig. They hold values by name, so they outlive its edits, and
// lie over all else that it shows. Only the rig's writer calls.
class StreamSet {
 public:
  std::uint64_t begin(const std::string& user);

  // These three throw kAborted for a stream that clear() has ended.
  void update(std::uint64_t id, JointState state);
  // Whether that is news.
  bool mark_quiet(std::uint64_t id);
  // The stream's values, within their limits and with the loops closed, as a change to `stored`.
  Draft draft(std::uint64_t id, const Contents& stored);

  // What lay_over() has had to pass over, and the stream has not yet been told of.
  std::vector<std::string> take_warnings(std::uint64_t id);

  // Whether it was there.
  bool end(std::uint64_t id);
  void clear() { streams_.clear(); }

  [[nodiscard]] const std::string& user(std::uint64_t id) { return at(id).user; }

  // Lays the streams over the pose of `next`, which follows `before`, and lists them there.
  void lay_over(const Snapshot& before, Snapshot& next);

 private:
  // One joint that a stream gives: its value is (positions[place] - shift) / scale.
  struct Binding {
    int joint = 0;
    std::size_t place = 0;
    double scale = 1;
    double shift = 0;
  };

  struct Entry {
    std::uint64_t id = 0;
    std::string user;
    JointState state{};
    bool quiet = false;
    std::vector<Binding> bindings{};
    std::string bound_hash{};  // Of the structure that `bindings` are for. Empty if they are stale.
    std::set<std::string> warned_names{};
    std::vector<std::string> warnings{};

    void bind(const Structure& structure);
    void warn_once(std::vector<std::string> names, std::string_view reason);
    void write(const Skeleton& skeleton, const Binding& binding, Pose& pose) const;
  };

  Entry& at(std::uint64_t id);

  std::vector<Entry> streams_;  // Oldest first.
  std::uint64_t last_id_ = 0;
};

}  // namespace rigcast::state
