#pragma once

#include <cstdint>

#include "server/store/postgres/pool.h"
#include "server/store/postgres/store.h"

namespace rigcast::store::postgres {

// Covers all of sql/, and the meaning of the bytes in the tables. Raise it with any change to
// those, and bring earlier databases up to date in prepare_schema().
inline constexpr std::int64_t kSchemaVersion = 1;

// Creates the schema if there is none, and stores the limits that are set. A database that is
// refused is not written to.
void prepare_schema(Connector& connector, const Limits& limits);

}  // namespace rigcast::store::postgres
