#include <fcntl.h>
#include <fmt/format.h>
#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <optional>
#include <system_error>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "client/servers/route.h"
#include "common/base/error.h"
#include "rigcast/v1/admin_service.grpc.pb.h"

namespace rigcast::cli {
namespace {

// A server opens the first name; a copy has the second until it is whole.
constexpr const char* kBackupFile = "rigcast.db";
constexpr const char* kPartialBackupFile = "rigcast.db.partial";

int run_whoami(Invocation& in) {
  const auto reply = in.client().call<v1::WhoAmIResponse>(v1::WhoAmIRequest());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"NAME", "ROLE", "TOKEN", "SERVER", "VERSION"});
  table.add({reply.name(), show_enum(v1::Role_Name(reply.role()), "ROLE_"),
             reply.authenticated() ? "yes" : "no", in.client().current_server(),
             reply.server_version()});
  table.print();
  if (!reply.rigs().empty()) {
    print_note(fmt::format("the token is limited to: {}", fmt::join(reply.rigs(), ", ")));
  }
  if (reply.has_expire_time()) print_note("the token expires at " + show(reply.expire_time()));
  return 0;
}

[[noreturn]] void fail_to_save(const std::filesystem::path& path, int cause) {
  refuse("cannot write '{}': {}", path.native(), std::generic_category().message(cause));
}

void sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int cause = descriptor >= 0 && ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  if (cause != 0) fail_to_save(path, cause);
}

// Returns whether the folder is new.
bool prepare_backup_folder(const std::filesystem::path& folder) {
  std::error_code error;
  const bool created = std::filesystem::create_directories(folder, error);
  if (error) fail_to_save(folder, error.value());
  if (created) std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().filename() != kPartialBackupFile) {
      refuse("'{}' is not empty; give a new folder", folder.native());
    }
  }
  return created;
}

struct Backup {
  std::uint64_t size = 0;
  grpc::Status status;  // OK, or DATA_LOSS for a whole copy of damaged data.
};

struct BackupFile {
  std::filesystem::path path;
  std::uint64_t size = 0;
  bool whole = false;
};

grpc::Status receive_backup(client::Attempt& attempt, BackupFile& file) {
  file = {.path = file.path};
  std::ofstream out(file.path, std::ios::binary);
  if (!out) fail_to_save(file.path, errno);
  const auto reader = v1::AdminService::Stub(attempt.channel()).Backup(attempt.context(), {});
  std::optional<ProgressBar> progress;
  for (v1::BackupResponse chunk; reader->Read(&chunk);) {
    attempt.note_progress();
    if (!out.write(chunk.data().data(), std::ssize(chunk.data())).flush()) {
      const int cause = errno;
      attempt.context()->TryCancel();
      fail_to_save(file.path, cause);
    }
    file.size += chunk.data().size();
    file.whole = file.size == chunk.total_size();
    if (!progress) progress.emplace(chunk.total_size());
    progress->draw(file.size);
  }
  return reader->Finish();
}

Backup download_backup(const client::Client& client, const std::filesystem::path& path) {
  BackupFile file{.path = path};
  client::Route route(client, {});
  const grpc::Status status =
      route.run([&](client::Attempt& attempt) { return receive_backup(attempt, file); });
  if (!file.whole || status.error_code() != grpc::DATA_LOSS) route.check(status);
  return {file.size, status};
}

int run_backup(Invocation& in) {
  const std::filesystem::path folder = in.text("DIR");
  const bool created = prepare_backup_folder(folder);
  Backup backup;
  try {
    backup = download_backup(in.client(), folder / kPartialBackupFile);
    sync_to_disk(folder / kPartialBackupFile);
  } catch (...) {
    std::error_code ignored;
    std::filesystem::remove(folder / kPartialBackupFile, ignored);
    if (created) std::filesystem::remove(folder, ignored);
    throw;
  }
  std::filesystem::rename(folder / kPartialBackupFile, folder / kBackupFile);
  sync_to_disk(folder);
  if (created) sync_to_disk(folder / "..");
  if (!backup.status.ok()) {
    fail(ErrorCode::kDataLoss, "{}\nThe copy is kept in {}, for what is sound in it.",
         backup.status.error_message(), folder.native());
  }
  v1::BackupResponse summary;
  summary.set_total_size(backup.size);
  if (in.json()) {
    print_json(summary);
  } else {
    print_line(fmt::format("saved {} in {}; to restore, start rigcast-server with it as --data",
                           plural(summary.total_size(), "byte"), folder.native()));
  }
  return 0;
}

int run_verify(Invocation& in) {
  const auto reply = in.client().call<v1::VerifyStorageResponse>(v1::VerifyStorageRequest());
  if (in.json()) {
    print_json(reply);
  } else if (reply.damage().empty()) {
    print_line(fmt::format("sound: {}, {}, {}", plural(reply.rig_count(), "rig"),
                           plural(reply.revision_count(), "revision"),
                           plural(reply.asset_count(), "asset")));
  } else {
    Table table({"RIG", "DAMAGE"});
    for (const v1::StorageDamage& damage : reply.damage())
      table.add({damage.rig(), damage.description()});
    table.print();
    if (!reply.damage().rbegin()->rig().empty()) {
      print_note("to mend a rig, take a backup, and run 'rigcast revert RIG --last-sound'");
    }
  }
  return reply.damage().empty() ? 0 : kExitFailure;
}

}  // namespace

Commands admin_commands() {
  return {
      {"whoami", "Show your name and role, and the server's version", {}, {"whoami"}, run_whoami},
      {"backup",
       "Copy all rigs, assets and history from the running server",
       {{"DIR", "A new or empty folder, which becomes a data folder"}},
       {"backup backups/monday"},
       run_backup},
      {"verify",
       "Read all that the server stores, and list any damage",
       {},
       {"verify"},
       run_verify},
  };
}

}  // namespace rigcast::cli
