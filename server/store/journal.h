#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The durable log of each rig's changes. Records, snapshots, summaries and results are opaque
// bytes.
namespace rigcast::journal {

// Counts the changes made under a rig's name. It is 0 for a name never used, and never goes back.
using Revision = std::uint64_t;

// Names one server's unbroken ownership of a name; see Directory. No two claims have the same. It
// is 0 in a store that only one server can open.
using Epoch = std::uint64_t;

// What one append stores: all of it, or none.
struct Change {
  std::string record;
  // The whole state after this change, so that a reader need not replay the records before it.
  std::optional<std::string> snapshot;
  // The hashes of all the assets that the rig needs from now on; unset if they stay as they were.
  // One that it no longer needs is kept for as long as this change is in its history.
  std::optional<std::vector<std::string>> assets;
  // What lists say of the rig, so that it need not be read for them.
  std::string summary;
  // If not empty, recall() answers with `result` for 24 hours, even once the rig is deleted.
  std::string request_id;
  std::string result;
  // The history is to begin no earlier than this. The store may begin it later, to bound its size.
  Revision keep_from = 0;
  // Ends the rig: only its revision and its request ids remain, and `record` and `snapshot` are
  // not stored. The next append starts another rig under the name.
  bool deletes = false;
  // Gives up what is damaged in the rig's history. Such a record is read as empty from then on.
  bool mends = false;
  // That of the Head from which the rig was read.
  Epoch epoch = 0;
};

// Where a name stands.
struct Head {
  Revision revision = 0;  // The last under this name, whether or not its rig still exists.
  bool exists = false;
  Revision oldest = 0;  // The first of its history.
  std::string summary;  // Empty for a rig that was last changed in format 1.
  // Damage has been found since its last snapshot was stored, and may keep it from being read.
  bool needs_snapshot = false;
  Epoch epoch = 0;  // Of this server's claim on the name. 0 if it holds none.
};

// A record or a snapshot, as read back.
struct Entry {
  Revision revision = 0;
  std::string bytes;
};

// Thread-safe. Failures are thrown as Error: kResourceExhausted for a full disk or the storage
// limit, kUnavailable for any other failure of the device, kDataLoss for damaged data. Whatever is
// returned has been verified. Reads do not wait for writes, and go on working when writes fail.
class Journal {
 public:
  virtual ~Journal() = default;

  // Stores `change` as revision `expected + 1`, and returns that once it would survive a power
  // cut. Fails with kAborted unless the name is at `expected`, and with kNotFound if an asset that
  // the change names is not stored. After a failure nothing has changed, but for one case:
  // in a shared store, kUnavailable leaves it unknown. That ends this server's claim on the name,
  // and is also the answer to a change whose epoch is not the name's own.
  virtual Revision append(std::string_view rig, Revision expected, const Change& change) = 0;

  // Gives a summary to a rig that has none, unless it has moved on from that revision.
  virtual void summarise(std::string_view rig, Revision revision, const std::string& summary) = 0;

  // In a data folder these three never wait for the device. In a shared store that holds only for
  // the head of a name that this server has claimed.
  [[nodiscard]] virtual Head head(std::string_view rig) const = 0;
  // The names of the rigs that exist, sorted by their bytes.
  [[nodiscard]] virtual std::vector<std::string> rigs() const = 0;
  [[nodiscard]] virtual std::size_t rig_count() const = 0;

  [[nodiscard]] Revision revision(std::string_view rig) const { return head(rig).revision; }

  // Up to `limit` of the records still kept, oldest first, from revision `from` on. Those of the
  // history are kept, and those back to the snapshot that its first revision is rebuilt from.
  [[nodiscard]] virtual std::vector<Entry> read(std::string_view rig, Revision from,
                                                std::size_t limit) const = 0;

  // The newest sound snapshot still kept whose revision is at most `at_most`.
  [[nodiscard]] virtual std::optional<Entry> snapshot(std::string_view rig,
                                                      Revision at_most) const = 0;

  // The hashes of the assets that the rig needs now.
  [[nodiscard]] virtual std::vector<std::string> assets(std::string_view rig) const = 0;

  // The result stored with this request id under this name, if it is less than 24 hours old.
  [[nodiscard]] virtual std::optional<std::string> recall(std::string_view rig,
                                                          std::string_view request_id) const = 0;
};

}  // namespace rigcast::journal
