#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <string>

// The rows that every store keeps for a rig.
namespace rigcast::store {

// Values of the `kind` columns.
inline constexpr std::int64_t kRecordKind = 0;
inline constexpr std::int64_t kSnapshotKind = 1;

// In `uses`, for an asset that the rig needs now.
inline constexpr std::int64_t kStillNeeded = std::numeric_limits<std::int64_t>::max();

// A row outlives its rig, so that revisions never go back.
struct RigRow {
  std::int64_t id = 0;  // In a data folder.
  std::string name;
  std::int64_t revision = 0;
  bool live = false;
  std::int64_t oldest = 1;  // The first revision of its history.
  // The snapshot that `oldest` is rebuilt from. Earlier entries only wait to be collected, so
  // deleting a rig takes no longer for a long history.
  std::int64_t first_kept = 1;
  std::int64_t history_bytes = 0;
  std::string summary;
};

struct EntryKey {
  std::int64_t kind = 0;
  std::int64_t revision = 0;
};

// A record or a snapshot.
struct EntryRow {
  EntryKey key;
  std::int64_t cost = 0;  // What dropping a record from the history frees.
  std::string bytes;
};

struct RequestRow {
  std::string id;
  std::int64_t made_at_s = 0;
  std::string result;
};

struct UseRow {
  std::int64_t until = 0;  // The revision that ceased to need the asset, or kStillNeeded.
  std::string hash;
};

// Such as "the record of revision 12 is damaged".
inline std::string describe_damage(EntryKey key) {
  return fmt::format("the {} of revision {} is damaged",
                     key.kind == kRecordKind ? "record" : "checkpoint", key.revision);
}

inline constexpr const char* kDamagedAnswer =
    "this request has been applied, but its stored answer is damaged";
inline constexpr const char* kDamagedAnswers =
    "the stored answer to a request is damaged; it expires within a day";

}  // namespace rigcast::store
