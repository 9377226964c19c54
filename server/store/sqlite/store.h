#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "server/store/store.h"

// A data folder: one server's store, in one SQLite database.
namespace rigcast::store {

// The only file of a data folder that a copy needs.
inline constexpr std::string_view kDatabaseFile = "rigcast.db";

// Opens the folder, or creates it, or brings it up to this format. Fails with kFailedPrecondition
// if another server has it open, a newer version wrote it or it cannot be written to, and with
// kDataLoss if it is damaged as a whole.
std::unique_ptr<Store> open(const std::filesystem::path& folder, Options options = {});

// Reads all of a folder without changing its data. A server may be using it.
journal::Verdict verify_folder(const std::filesystem::path& folder);

}  // namespace rigcast::store
