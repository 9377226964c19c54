#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "model/limits.h"
#include "rigcast/v1/asset_service.grpc.pb.h"
#include "rpc/call.h"
#include "rpc/services.h"
#include "rpc/share.h"
#include "wire/assets.h"

namespace rigcast::rpc {
namespace {

// Each is held in memory until it is whole, for its hash is its name.
constexpr std::size_t kMaxUploadingBytes = std::size_t{2} << 30;

std::string receive_upload(grpc::ServerReader<v1::UploadAssetRequest>& reader, Share& memory) {
  std::string bytes;
  for (v1::UploadAssetRequest chunk; reader.Read(&chunk);) {
    if (bytes.size() + chunk.data().size() > kMaxFileBytes) {
      fail(ErrorCode::kResourceExhausted, "a file may have at most {} MiB", kMaxFileBytes >> 20);
    }
    if (memory.take(chunk.data().size()) > kMaxUploadingBytes) {
      fail(ErrorCode::kResourceExhausted, "too much is being uploaded at once; try again shortly");
    }
    bytes += chunk.data();
  }
  return bytes;
}

class AssetHandlers final : public Handlers<v1::AssetService::Service> {
 public:
  using Handlers::Handlers;

  grpc::Status UploadAsset(grpc::ServerContext* context,
                           grpc::ServerReader<v1::UploadAssetRequest>* reader,
                           v1::UploadAssetResponse* response) override {
    return serve(context, __func__, [&](const Call&) {
      Share memory(uploading_bytes_);
      const std::string bytes = receive_upload(*reader, memory);
      if (context->IsCancelled()) fail(ErrorCode::kCancelled, "the upload was cut off");
      response->set_hash(wire::content_hash(bytes));
      registry().assets().put_asset(response->hash(), bytes);
    });
  }

  grpc::Status DownloadAsset(grpc::ServerContext* context, const v1::DownloadAssetRequest* request,
                             grpc::ServerWriter<v1::DownloadAssetResponse>* writer) override {
    return serve(context, __func__, [&](const Call&) {
      const journal::AssetStore& assets = registry().assets();
      v1::DownloadAssetResponse piece;
      piece.set_total_size(assets.asset_size(request->hash()).value_or(0));
      assets.read_asset(request->hash(), [&](std::string_view chunk) {
        piece.set_data(chunk.data(), chunk.size());
        if (!writer->Write(piece)) fail(ErrorCode::kCancelled, "the download was cut off");
      });
    });
  }

 private:
  std::atomic<std::size_t> uploading_bytes_ = 0;
};

}  // namespace

Service asset_service(const Backend& backend) {
  return {v1::AssetService::service_full_name(), std::make_unique<AssetHandlers>(backend)};
}

}  // namespace rigcast::rpc
