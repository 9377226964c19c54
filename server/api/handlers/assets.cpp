#include <cstdint>
#include <optional>
#include <string>

#include "common/model/limits.h"
#include "common/wire/assets.h"
#include "server/api/handlers/handlers.h"
#include "server/api/quota.h"
#include "server/api/scope.h"

namespace rigcast::api {
namespace {

// Each is held in memory until it is whole, for its hash is its name.
constexpr std::size_t kMaxUploadingBytes = std::size_t{2} << 30;

std::string receive_upload(const Reader<v1::UploadAssetRequest>& read, Quota::Reservation& memory) {
  std::string bytes;
  for (v1::UploadAssetRequest chunk; read(chunk);) {
    if (bytes.size() + chunk.data().size() > kMaxFileBytes) {
      fail(ErrorCode::kResourceExhausted, "a file may have at most {} MiB", kMaxFileBytes >> 20);
    }
    if (!memory.take(chunk.data().size())) {
      fail(ErrorCode::kResourceExhausted, "too much is being uploaded at once; try again shortly");
    }
    bytes += chunk.data();
  }
  return bytes;
}

}  // namespace

void upload_asset(const Call& call, const Reader<v1::UploadAssetRequest>& read,
                  v1::UploadAssetResponse& response) {
  static Quota uploading_bytes(kMaxUploadingBytes);
  Quota::Reservation memory(uploading_bytes);
  const std::string bytes = receive_upload(read, memory);
  if (call.cancelled()()) fail(ErrorCode::kCancelled, "the upload was cut off");
  response.set_hash(wire::content_hash(bytes));
  call.registry().assets().put_asset(response.hash(), bytes);
  if (!call.caller().limits.covers_all_rigs()) note_upload(call.caller().hash, response.hash());
}

void download_asset(const Call& call, const v1::DownloadAssetRequest& request,
                    const Writer<v1::DownloadAssetResponse>& write) {
  const journal::AssetStore& assets = call.registry().assets();
  v1::DownloadAssetResponse piece;
  piece.set_total_size(assets.asset_size(request.hash()).value_or(0));
  assets.read_asset(request.hash(), [&](std::string_view chunk) {
    piece.set_data(chunk.data(), chunk.size());
    if (!write(piece)) fail(ErrorCode::kCancelled, "the download was cut off");
  });
}

}  // namespace rigcast::api
