#include "client/transfer.h"

#include <grpcpp/grpcpp.h>
#include <utf8cpp/utf8.h>

#include <set>

#include "client/retry.h"
#include "common/files/locate.h"
#include "rigcast/v1/asset_service.grpc.pb.h"

namespace rigcast::client {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

using SourceFiles = google::protobuf::RepeatedPtrField<v1::SourceFile>;

// Adds files to a request, and repeats the call until the server needs no more.
class FileSender {
 public:
  FileSender(const Client& client, const std::filesystem::path& folder, const FileOptions& options)
      : client_(client), options_(options), locator_(folder, options.package_paths) {}

  void add(const std::string& name, std::string content, SourceFiles& files) {
    if (options_.on_file) options_.on_file(name);
    v1::SourceFile& file = *files.Add();
    file.set_name(name);
    if (content.size() <= inline_room_) {
      inline_room_ -= content.size();
      file.set_content(std::move(content));
    } else {
      file.set_hash(upload_asset(client_, content, options_.call));
    }
  }

  template <class Response, class Request>
  Response call(Request& request) {
    while (true) {
      auto response = client_.call<Response>(request, options_.call);
      if (response.needed_files().empty()) return response;
      for (const std::string& name : response.needed_files())
        supply(name, *request.mutable_files());
    }
  }

 private:
  void supply(const std::string& name, SourceFiles& files) {
    if (!asked_.insert(name).second) {
      throw RpcError(grpc::INTERNAL, "the server asked twice for the file '" + name + "'");
    }
    files::Upload upload;
    locator_.fetch({name}, upload);
    if (upload.contents.contains(name)) {
      add(name, std::move(upload.contents[name]), files);
      return;
    }
    v1::SourceFile& file = *files.Add();
    file.set_name(name);
    auto& missing = *file.mutable_missing();
    for (const std::string& path : upload.missing[name])
      missing.add_tried(utf8::replace_invalid(path));
  }

  const Client& client_;
  const FileOptions& options_;
  files::Locator locator_;
  std::set<std::string> asked_;
  std::size_t inline_room_ = kChunkBytes;  // Small files ride in the request, saving a call each.
};

template <class Response, class Request>
Response call_with_model(const Client& client, const std::filesystem::path& model, Request& request,
                         const FileOptions& options) {
  FileSender sender(client, model.parent_path(), options);
  // A file's name may be any bytes, but the API's strings are UTF-8.
  request.set_file(utf8::replace_invalid(model.filename().string()));
  sender.add(request.file(), files::read_model(model), *request.mutable_files());
  return sender.call<Response>(request);
}

}  // namespace

std::string upload_asset(const Client& client, std::string_view bytes, const CallOptions& options) {
  v1::AssetService::Stub stub(client.channel());
  v1::UploadAssetResponse response;
  with_retries(client, options, [&](grpc::ClientContext& context) {
    const auto writer = stub.UploadAsset(&context, &response);
    v1::UploadAssetRequest chunk;
    for (std::size_t offset = 0; offset < bytes.size(); offset += kChunkBytes) {
      chunk.mutable_data()->assign(bytes.substr(offset, kChunkBytes));
      if (!writer->Write(chunk)) break;
    }
    writer->WritesDone();
    return writer->Finish();
  });
  return response.hash();
}

std::string download_asset(const Client& client, const std::string& hash,
                           const CallOptions& options) {
  v1::AssetService::Stub stub(client.channel());
  v1::DownloadAssetRequest request;
  request.set_hash(hash);
  std::string bytes;
  with_retries(client, options, [&](grpc::ClientContext& context) {
    bytes.clear();
    const auto reader = stub.DownloadAsset(&context, request);
    for (v1::DownloadAssetResponse chunk; reader->Read(&chunk);) bytes += chunk.data();
    return reader->Finish();
  });
  return bytes;
}

v1::LoadRigResponse load_rig(const Client& client, const std::filesystem::path& model,
                             v1::LoadRigRequest request, const FileOptions& options) {
  return call_with_model<v1::LoadRigResponse>(client, model, request, options);
}

v1::AddClipResponse add_clip(const Client& client, const std::filesystem::path& file,
                             v1::AddClipRequest request, const FileOptions& options) {
  return call_with_model<v1::AddClipResponse>(client, file, request, options);
}

v1::EditRigResponse edit_rig(const Client& client, v1::EditRigRequest request,
                             const std::filesystem::path& folder, const FileOptions& options) {
  return FileSender(client, folder, options).call<v1::EditRigResponse>(request);
}

}  // namespace rigcast::client
