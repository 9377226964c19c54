#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "server/rigs/change.h"
#include "server/store/journal.h"

namespace rigcast::state {

// Versions of rigs, to and from the journal. It holds no state of its own, so threads share it.
class Archive {
 public:
  // Return false to stop.
  using Visit = std::function<bool(const internal::Record&)>;

  Archive(journal::Journal& journal, Structures& structures, std::size_t max_history)
      : journal_(journal), structures_(structures), max_history_(max_history) {}

  // Stores the step from one version to the next, and the receipt if the command has a request id.
  void append(const Version& before, const Version& after, const Command& command,
              const Receipt& receipt) const;

  // What the same user's command with the same request id answered, if there was one.
  [[nodiscard]] std::optional<Receipt> recall(const Command& command, v1::ChangeKind kind) const;

  // A revision at which the rig existed, in time that does not grow with its history.
  [[nodiscard]] Version read(const std::string& rig, std::uint64_t revision) const;

  // Visits the records of the rig's history, newest first, starting at revision `from`.
  void walk_back(const Version& version, std::uint64_t from, const Visit& visit) const;

  // Where the rig's history begins.
  [[nodiscard]] std::uint64_t oldest_revision(const Version& version) const;

 private:
  journal::Journal& journal_;
  Structures& structures_;
  std::size_t max_history_;
};

}  // namespace rigcast::state
