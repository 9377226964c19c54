// Reading a whole folder, as of one moment, to find what is damaged.

#include <set>
#include <utility>

#include "common/base/error.h"
#include "common/base/text.h"
#include "server/store/common/backup.h"
#include "server/store/sqlite/schema.h"
#include "server/store/sqlite/sqlite_store.h"

namespace rigcast::store {
namespace {

class Verifier {
 public:
  Verifier(const std::filesystem::path& folder, const std::function<void()>& check)
      : folder_(folder), check_(check) {}

  journal::Verdict run() && {
    attempt("", [&] {
      require_database_not_cut(folder_);
      const std::uint64_t acknowledged = acknowledged_changes(folder_);
      Connection db(folder_ / kDatabaseFile, Connection::Mode::kRead);
      db.poll(check_);
      db.script("PRAGMA cell_size_check = ON; BEGIN");
      if (read_format_version(db) < kFormatVersion) {
        fail(
            ErrorCode::kFailedPrecondition,
            "it is in format 1, which has no checksums; a server adds them when it first opens it");
      }
      attempt("", [&] { verify_pages(db); });
      const Catalog catalog(db);
      if (catalog.was_damaged()) report("", "one of the two lists of rigs is damaged");
      attempt("", [&] { require_changes_kept(acknowledged, catalog.changes()); });
      for (const RigRow& rig : catalog.rows()) attempt(rig.name, [&] { verify_rig(db, rig); });
    });
    verdict_.assets = sound_assets_.size() + damaged_assets_.size();
    return std::move(verdict_);
  }

 private:
  void report(const std::string& rig, std::string description) {
    if (verdict_.damage.size() < journal::kMaxDamageListed) {
      verdict_.damage.push_back({rig, std::move(description)});
    }
  }

  void attempt(const std::string& rig, const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kDataLoss) throw;
      report(rig, error.what());
    }
  }

  void verify_pages(Connection& db) {
    Query rows = db.query("PRAGMA integrity_check(1)");
    if (rows.next() && rows.bytes(0) != "ok") {
      report("", fmt::format("the database is damaged ({})", printable(rows.bytes(0))));
    }
  }

  void verify_rig(Connection& db, const RigRow& rig) {
    if (db.integer("SELECT count(*) FROM requests WHERE rig = ? AND checksum IS NOT checksum(rig, "
                   "id, made_at, result)",
                   rig.id) > 0) {
      report(rig.name, kDamagedAnswers);
    }
    if (!rig.live) return;
    ++verdict_.rigs;
    for (std::int64_t revision = rig.first_kept; revision <= rig.revision; ++revision) {
      check_();
      ++verdict_.revisions;
      for (const EntryKey& key : damaged_entries(db, rig, revision))
        report(rig.name, describe_damage(key));
    }
    const AssetReader assets(asset_tables([&](const auto& work) {
      check_();
      work(db);
    }));
    for (const AssetUse& use : assets_used(db, rig, rig.oldest)) {
      if (!damaged_assets_.contains(use.hash) && assets.is_sound(use.hash, sound_assets_)) continue;
      damaged_assets_.insert(use.hash);
      report(rig.name, fmt::format("asset '{}' is damaged", printable(use.hash)));
    }
  }

  const std::filesystem::path& folder_;
  const std::function<void()>& check_;
  journal::Verdict verdict_;
  std::set<std::string> sound_assets_;
  std::set<std::string> damaged_assets_;
};

}  // namespace

bool SqliteStore::rebuild_indexes() {
  try {
    database_.write([&](Connection& db) {
      // Either `uses` or its index may be the damaged one, so what each says is kept. A use of
      // an asset that was never there is dropped. One whose chunks remain has lost its row, and
      // stays so that verifying reports it.
      db.script(
          "CREATE TEMP TABLE indexed_uses AS SELECT rig, until, asset FROM uses "
          "INDEXED BY uses_by_asset ORDER BY asset; REINDEX; "
          "INSERT OR IGNORE INTO uses SELECT * FROM indexed_uses; DROP TABLE indexed_uses; "
          "DELETE FROM uses WHERE asset NOT IN (SELECT id FROM assets) "
          "AND asset NOT IN (SELECT asset FROM chunks)");
      catalog_.rewrite(db);
    });
    return true;
  } catch (const Error& error) {
    database_.note(error);
    return false;
  }
}

journal::Verdict SqliteStore::verify(const std::function<void()>& check) {
  const std::unique_lock lock = sole_verification(verifying_);
  journal::Verdict verdict =
      database_.watched([&] { return Verifier(folder_.path(), check).run(); });
  bool concerns_all = false;
  for (const journal::Damage& damage : verdict.damage) {
    database_.note({ErrorCode::kDataLoss, describe(damage)});
    catalog_.set_suspect(damage.rig, true);
    concerns_all = concerns_all || damage.rig.empty();
  }
  if (concerns_all && rebuild_indexes()) {
    verdict.damage.insert(
        verdict.damage.begin() + 1,
        {"",
         "the indexes have now been rebuilt; verify again, and if this stays, restore a backup"});
  }
  return verdict;
}

journal::Verdict verify_folder(const std::filesystem::path& folder) {
  return in_context("data folder", folder.native(), [&] {
    if (!std::filesystem::exists(folder / kDatabaseFile)) {
      fail(ErrorCode::kNotFound, "it has no {}", kDatabaseFile);
    }
    return Verifier(std::filesystem::absolute(folder), [] {}).run();
  });
}

}  // namespace rigcast::store
