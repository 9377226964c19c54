#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "server/rigs/change.h"
#include "server/rigs/history/replay.h"
#include "server/store/journal.h"

namespace rigcast::state {

// Versions of rigs, to and from the journal. It holds no state of its own, so threads share it.
// Damage is thrown as kDataLoss.
class Archive {
 public:
  // Return false to stop.
  using Visit = std::function<bool(const internal::Record&)>;

  Archive(journal::Journal& journal, const journal::AssetStore& assets, Structures& structures,
          std::size_t max_history)
      : journal_(journal), assets_(assets), structures_(structures), max_history_(max_history) {}

  // Stores the step from one version to the next, and the receipt if the command has a request id.
  // With `mends`, what is damaged in the history is given up. Returns the backlog of `after`.
  [[nodiscard]] Backlog append(const Version& before, const Version& after, const Command& command,
                               const Receipt& receipt, bool mends) const;

  // What the same user's command with the same request id answered, if there was one. Refuses a
  // command that is not that same request.
  [[nodiscard]] std::optional<Receipt> recall(const Command& command, v1::ChangeKind kind) const;

  // A revision at which the rig existed, in time that does not grow with its history.
  [[nodiscard]] Version read(const std::string& rig, std::uint64_t revision) const;

  // Whether the rig's latest revision looks readable, without compiling it. Assets are read only
  // while `budget_bytes` lasts, which they are taken from.
  [[nodiscard]] bool looks_sound(const std::string& rig, std::size_t& budget_bytes) const;

  // The newest revision of the history that can be read, with its meshes and clips.
  [[nodiscard]] std::uint64_t last_sound_revision(const Version& version) const;

  [[nodiscard]] bool is_sound_asset(const std::string& hash) const;

  // Visits the records of the rig's history, newest first, starting at revision `from`. Those that
  // were given up as damaged are left out.
  void walk_back(const Version& version, std::uint64_t from, const Visit& visit) const;

  // Where the rig's history begins.
  [[nodiscard]] std::uint64_t oldest_revision(const Version& version) const;

 private:
  [[nodiscard]] Replay start_replay(const std::string& rig, std::uint64_t revision) const;
  // If it throws, `replay` has gone as far as it could.
  void replay_to(const std::string& rig, std::uint64_t revision, Replay& replay) const;

  journal::Journal& journal_;
  const journal::AssetStore& assets_;
  Structures& structures_;
  std::size_t max_history_;
};

}  // namespace rigcast::state
