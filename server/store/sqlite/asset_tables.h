#pragma once

#include <functional>

#include "server/store/common/asset_reader.h"
#include "server/store/sqlite/sqlite.h"

namespace rigcast::store {

// Lends a connection for one short statement.
using Access = std::function<void(const std::function<void(Connection&)>&)>;

AssetReader::Tables asset_tables(const Access& access);

}  // namespace rigcast::store
