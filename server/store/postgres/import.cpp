// Copying a data folder into the database; see sql/import.sql.

#include <algorithm>
#include <fstream>
#include <set>

#include "server/store/postgres/postgres_store.h"
#include "server/store/sqlite/folder_reader.h"

namespace rigcast::store::postgres {
namespace {

// Returns the bytes that it sent.
std::uint64_t stage_history(Session& session, FolderReader& source, const RigRow& rig) {
  std::uint64_t bytes = 0;
  source.each_entry(rig, [&](const EntryRow& entry) {
    session.run("INSERT INTO pg_temp.new_entries VALUES ($1, $2, $3, $4, $5)",
                {rig.name, entry.key.kind, entry.key.revision, entry.cost, entry.bytes});
    bytes += entry.bytes.size();
  });
  source.each_request(rig, [&](const RequestRow& request) {
    session.run("INSERT INTO pg_temp.new_requests VALUES (DEFAULT, $1, $2, $3, $4)",
                {rig.name, request.id, request.made_at_s, request.result});
    bytes += request.result.size();
  });
  for (const UseRow& use : source.uses(rig)) {
    session.run("INSERT INTO pg_temp.new_uses VALUES ($1, $2, $3)",
                {rig.name, use.until, use.hash});
  }
  return bytes;
}

// Those of an import that fails are left to the collector, like any upload that no rig comes to
// use.
void import_assets(PostgresStore& store, FolderReader& source) {
  const AssetReader assets = source.assets();
  std::set<std::string> copied;
  for (const RigRow& rig : source.rigs()) {
    for (const UseRow& use : source.uses(rig)) {
      if (copied.contains(use.hash)) continue;
      std::vector<AssetRow> bases_first = assets.lineage(use.hash);
      std::ranges::reverse(bases_first);
      for (const AssetRow& row : bases_first) {
        if (copied.insert(row.hash).second) store.copy_asset(row, assets);
      }
    }
  }
}

// The text with each line of the file that it lacks; nothing if it lacks none.
std::optional<std::string> merge_shares(std::string text, const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return std::nullopt;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  const std::string known = '\n' + text;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (known.find('\n' + line + '\n') == std::string::npos) text += line + '\n';
  }
  if (!lines.eof()) fail(ErrorCode::kFailedPrecondition, "'{}' cannot be read", file.native());
  return text.size() < known.size() ? std::nullopt : std::optional(text);
}

}  // namespace

journal::Verdict copy_folder(const std::filesystem::path& folder, const std::string& url) {
  std::optional<FolderReader> source;
  in_context("data folder", folder.native(), [&] { source.emplace(folder); });
  PostgresStore store(url, {}, {.collect_every = {}});
  const std::unique_ptr<Session> session = store.connect();
  session->run("SELECT rigcast.begin_import()");
  const std::vector<RigRow> rigs = source->rigs();
  for (const RigRow& rig : rigs) {
    session->run(
        "INSERT INTO pg_temp.new_rigs (name, revision, live, oldest, first_kept, history_bytes, "
        "summary) VALUES ($1, $2, $3, $4, $5, $6, $7)",
        {rig.name, rig.revision, rig.live, rig.oldest, rig.first_kept, rig.history_bytes,
         rig.summary});
  }
  // It is asked again at the end. This only spares the copying of what would be refused.
  session->run("SELECT rigcast.require_names_free()");

  std::uint64_t bytes = 0;
  for (const RigRow& rig : rigs) bytes += stage_history(*session, *source, rig);
  import_assets(store, *source);

  const journal::Document shares = store.documents({})[journal::kSharesDocument];
  // A second for each megabyte and each thousand revisions is far more than any database needs.
  const std::chrono::seconds extra((bytes >> 20) + source->verdict().revisions / 1'000);
  session->run(
      "SELECT rigcast.finish_import($1, $2, $3)",
      {journal::kSharesDocument, merge_shares(shares.text, folder / "shares"), shares.version},
      kLongPatience + extra);
  return source->verdict();
}

}  // namespace rigcast::store::postgres
