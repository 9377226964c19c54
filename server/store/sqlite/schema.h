#pragma once

#include <cstdint>
#include <limits>

#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Covers the tables and the meaning of the bytes in them. Raise it with any change that an earlier
// server would misread, and bring earlier folders up to date in prepare_schema().
inline constexpr std::int64_t kFormatVersion = 2;

// Values of the `kind` columns.
inline constexpr std::int64_t kRecordKind = 0;
inline constexpr std::int64_t kSnapshotKind = 1;

// In `uses`, for an asset that the rig needs now.
inline constexpr std::int64_t kStillNeeded = std::numeric_limits<std::int64_t>::max();

// 0 for an empty database. Refuses one of a newer version or of another program.
std::int64_t read_format_version(Connection& db);

// Sets the connection up for durable writes, and creates or migrates the tables, in one
// transaction. A database that is refused is not written to.
void prepare_schema(Connection& db);

}  // namespace rigcast::store
