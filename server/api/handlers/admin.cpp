#include <cstdint>
#include <string_view>

#include "server/api/handlers/handlers.h"
#include "server/logs/logs.h"

namespace rigcast::api {

void who_am_i(const Call& call, const v1::WhoAmIRequest& /*request*/,
              v1::WhoAmIResponse& response) {
  response.set_name(call.user());
  response.set_role(call.caller().role == access::Role::kEdit ? v1::ROLE_EDIT : v1::ROLE_VIEW);
  response.set_authenticated(call.backend().gate.uses_tokens());
  response.set_server_version(RIGCAST_VERSION);
  const access::Limits& limits = call.caller().limits;
  response.mutable_rigs()->Assign(limits.rigs.begin(), limits.rigs.end());
  if (limits.expires) {
    response.mutable_expire_time()->set_seconds(limits.expires->time_since_epoch().count());
  }
}

void backup(const Call& call, const v1::BackupRequest& /*request*/,
            const Writer<v1::BackupResponse>& write) {
  v1::BackupResponse piece;
  const auto send = [&](std::string_view chunk, std::uint64_t total_size) {
    piece.set_data(chunk.data(), chunk.size());
    piece.set_total_size(total_size);
    if (!write(piece)) fail(ErrorCode::kCancelled, "the backup was cut off");
  };
  call.backend().backups.backup(send, [cancelled = call.cancelled()] {
    if (cancelled()) fail(ErrorCode::kCancelled, "the backup was cut off");
  });
  logs::info("backup sent", {{"user", call.user()}, {"bytes", piece.total_size()}});
}

void verify_storage(const Call& call, const v1::VerifyStorageRequest& /*request*/,
                    v1::VerifyStorageResponse& response) {
  const journal::Verdict verdict = call.backend().backups.verify([cancelled = call.cancelled()] {
    if (cancelled()) fail(ErrorCode::kCancelled, "the verification was cut off");
  });
  for (const journal::Damage& damage : verdict.damage) {
    v1::StorageDamage& out = *response.add_damage();
    out.set_rig(damage.rig);
    out.set_description(damage.description);
  }
  response.set_rig_count(verdict.rigs);
  response.set_revision_count(verdict.revisions);
  response.set_asset_count(verdict.assets);
}

}  // namespace rigcast::api
