#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "server/store/directory.h"
#include "server/store/store.h"

// A store in PostgreSQL, which any number of servers share. A `url` is anything that libpq takes.
// Its password never shows in an error or a log.
namespace rigcast::store::postgres {

// The database keeps these, and holds every server to them. One that is unset stays as it is, which
// in a new database is a lone server's default.
struct Limits {
  std::optional<std::size_t> max_rigs{};
  std::optional<std::uint64_t> max_bytes{};
  std::optional<std::uint64_t> max_history_bytes{};
};

class SharedStore : public Store, public journal::Directory {};

// Creates the tables if there are none. Fails with kFailedPrecondition, touching nothing, if a
// newer release made them. The two limits in `options` are not used.
std::unique_ptr<SharedStore> open(const std::string& url, const Limits& limits = {},
                                  Options options = {});

// Such as "rigcast@db.example.org:5432/rigs", for logs.
std::string describe_url(const std::string& url);

// Copies every rig of a data folder with its history, assets, request ids and shares, or else no
// rig. Refuses if a server has the folder open, or the database has a rig of one of its names.
// Returns how much was copied.
journal::Verdict copy_folder(const std::filesystem::path& folder, const std::string& url);

}  // namespace rigcast::store::postgres
