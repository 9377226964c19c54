#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "client/client.h"

namespace rigcast::viewer {

// Undoes and redoes as one step two changes that one gesture has made, such as a drag and the key
// that it set. For the thread that makes the session's calls.
class UndoSteps {
 public:
  void join_to_last(const std::string& rig, std::uint64_t revision) {
    rigs_[rig].joined.insert(revision);
  }

  // Each returns what to tell the user.
  std::string undo(const client::Client& client, const std::string& rig,
                   const client::CallOptions& options);
  std::string redo(const client::Client& client, const std::string& rig,
                   const client::CallOptions& options);

 private:
  struct Steps {
    std::set<std::uint64_t> joined;  // The second change of each pair.
    std::vector<bool> undone;        // Whether each step that can be redone is a pair.
  };

  std::map<std::string, Steps> rigs_;
};

}  // namespace rigcast::viewer
