#pragma once

#include <cstdint>

#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Covers the tables and the meaning of the bytes in them. Raise it with any change that an earlier
// server would misread, and bring earlier folders up to date in prepare_schema().
inline constexpr std::int64_t kFormatVersion = 1;

// Values of the `kind` columns.
inline constexpr std::int64_t kRecordKind = 0;
inline constexpr std::int64_t kSnapshotKind = 1;

// Sets the connection up for durable writes, and creates the tables in an empty database. Refuses,
// without writing to it, a database of a newer version or of another program.
void prepare_schema(Connection& db);

}  // namespace rigcast::store
