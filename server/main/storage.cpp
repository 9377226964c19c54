#include "server/main/storage.h"

#include <fmt/core.h>

#include <utility>

#include "common/base/controls.h"
#include "server/store/postgres/store.h"
#include "server/store/sqlite/store.h"

namespace rigcast::server {
namespace {

std::filesystem::path data_folder(const Flags& flags) {
  return flags.data.empty() ? default_data_folder() : flags.data;
}

int report(const journal::Verdict& verdict, std::string_view outcome) {
  for (const journal::Damage& damage : verdict.damage)
    fmt::print("{}\n", escape_controls(describe(damage)));
  fmt::print("{} (rigs: {}, revisions: {}, assets: {})\n", outcome, verdict.rigs, verdict.revisions,
             verdict.assets);
  return verdict.damage.empty() ? 0 : 1;
}

}  // namespace

Storage open_storage(const Flags& flags) {
  const std::string& url = flags.cluster.database;
  if (url.empty()) {
    const std::filesystem::path data = data_folder(flags);
    Storage storage{.description = data.string()};
    storage.gate = std::make_unique<access::Gate>(flags.tokens, data / "shares");
    storage.store = store::open(
        data, {.max_bytes = flags.max_storage_bytes, .max_history_bytes = flags.max_history_bytes});
    return storage;
  }
  auto shared = store::postgres::open(url, flags.cluster.limits);
  Storage storage{.description = store::postgres::describe_url(url), .directory = shared.get()};
  storage.store = std::move(shared);
  storage.gate = std::make_unique<access::Gate>(flags.tokens, *storage.directory);
  return storage;
}

int run_verify_command(const Flags& flags) {
  const std::string& url = flags.cluster.database;
  const journal::Verdict verdict =
      url.empty() ? store::verify_folder(data_folder(flags))
                  : store::postgres::open(url, {}, {.collect_every = {}})->verify([] {});
  return report(verdict, verdict.damage.empty() ? "sound" : "damaged");
}

int run_import_command(const Flags& flags) {
  const journal::Verdict verdict =
      store::postgres::copy_folder(data_folder(flags), flags.cluster.database);
  return report(verdict, verdict.damage.empty() ? "copied" : "copied, but for the damage");
}

}  // namespace rigcast::server
