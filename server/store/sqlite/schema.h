#pragma once

#include <cstdint>

#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Covers the tables and the meaning of the bytes in them. Raise it with any change that an earlier
// server would misread, and bring earlier folders up to date in prepare_schema().
inline constexpr std::int64_t kFormatVersion = 2;

// 0 for an empty database. Refuses one of a newer version or of another program.
std::int64_t read_format_version(Connection& db);

// Sets the connection up for durable writes, and creates or migrates the tables, in one
// transaction. A database that is refused is not written to.
void prepare_schema(Connection& db);

}  // namespace rigcast::store
