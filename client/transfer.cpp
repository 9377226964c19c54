#include "client/transfer.h"

#include <grpcpp/grpcpp.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <set>

#include "client/retry.h"
#include "client/xacro/xacro.h"
#include "common/base/text.h"
#include "common/files/locate.h"
#include "common/files/xml_peek.h"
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

  void follow_link(const std::filesystem::path& model) { locator_.follow_link(model); }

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

  std::string read(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!options_.xacro || !std::filesystem::equivalent(path, options_.xacro->path, ignored)) {
      return files::read_model(path);
    }
    XacroOutput output = run_xacro(*options_.xacro, options_.call.stop);
    xacro_warning_ = std::move(output.warning);
    return std::move(output.text);
  }

  template <class Response, class Request>
  Response call(Request& request) {
    if constexpr (requires { request.mutable_options(); }) {
      if (options_.reading.ByteSizeLong() > 0)
        request.mutable_options()->MergeFrom(options_.reading);
    }
    while (true) {
      auto response = client_.call<Response>(request, options_.call);
      if (response.needed_files().empty()) {
        if (!xacro_warning_.empty()) response.add_warnings(xacro_warning_);
        return response;
      }
      for (const std::string& name : response.needed_files())
        supply(name, *request.mutable_files());
    }
  }

 private:
  void supply(const std::string& name, SourceFiles& files) {
    if (!asked_.insert(name).second) {
      throw RpcError(grpc::INTERNAL, "the server asked twice for the file '" + name + "'");
    }
    const files::Location location = locator_.find(name);
    if (location.path) return add(name, read(*location.path), files);
    v1::SourceFile& file = *files.Add();
    file.set_name(name);
    auto& missing = *file.mutable_missing();
    for (const std::string& path : location.tried) missing.add_tried(utf8::replace_invalid(path));
  }

  const Client& client_;
  const FileOptions& options_;
  files::Locator locator_;
  std::set<std::string> asked_;
  std::string xacro_warning_;
  std::size_t inline_room_ = kChunkBytes;  // Small files ride in the request, saving a call each.
};

template <class Response, class Request>
Response call_with_model(const Client& client, const std::filesystem::path& model, Request& request,
                         const FileOptions& options) {
  FileSender sender(client, model.parent_path(), options);
  sender.follow_link(model);
  // A file's name may be any bytes, but the API's strings are UTF-8.
  request.set_file(utf8::replace_invalid(model.filename().string()));
  sender.add(request.file(), sender.read(model), *request.mutable_files());
  return sender.call<Response>(request);
}

// The server chooses a text's format, and the default name of its rig, by such a name.
std::string file_name_for_text(std::string_view text) {
  const bool is_mjcf = files::xml_root_tag(text) == "mujoco";
  std::string name = printable(files::xml_root_attribute(text, is_mjcf ? "model" : "name"));
  std::ranges::replace(name, '/', '_');
  return (name.empty() ? "robot" : name) + (is_mjcf ? ".xml" : ".urdf");
}

}  // namespace

std::string upload_asset(const Client& client, std::string_view bytes, const CallOptions& options) {
  v1::UploadAssetResponse response;
  with_retries(client, options, [&](Attempt& attempt) {
    v1::AssetService::Stub stub(attempt.channel());
    const auto writer = stub.UploadAsset(attempt.context(), &response);
    v1::UploadAssetRequest chunk;
    for (std::size_t offset = 0; offset < bytes.size(); offset += kChunkBytes) {
      chunk.mutable_data()->assign(bytes.substr(offset, kChunkBytes));
      if (!writer->Write(chunk)) break;
      attempt.note_progress();
    }
    writer->WritesDone();
    return writer->Finish();
  });
  return response.hash();
}

std::string download_asset(const Client& client, const std::string& hash,
                           const CallOptions& options) {
  v1::DownloadAssetRequest request;
  request.set_hash(hash);
  std::string bytes;
  with_retries(client, options, [&](Attempt& attempt) {
    v1::AssetService::Stub stub(attempt.channel());
    bytes.clear();
    const auto reader = stub.DownloadAsset(attempt.context(), request);
    for (v1::DownloadAssetResponse chunk; reader->Read(&chunk);) {
      attempt.note_progress();
      bytes += chunk.data();
    }
    return reader->Finish();
  });
  return bytes;
}

v1::LoadRigResponse load_rig(const Client& client, const std::filesystem::path& model,
                             v1::LoadRigRequest request, const FileOptions& options) {
  if (options.xacro && request.rig().empty()) {
    request.set_rig(utf8::replace_invalid(default_rig_name(model)));
  }
  return call_with_model<v1::LoadRigResponse>(client, model, request, options);
}

v1::LoadRigResponse load_rig_text(const Client& client, std::string text,
                                  v1::LoadRigRequest request, const std::filesystem::path& folder,
                                  const FileOptions& options) {
  FileSender sender(client, folder, options);
  request.set_file(file_name_for_text(text));
  sender.add(request.file(), std::move(text), *request.mutable_files());
  return sender.call<v1::LoadRigResponse>(request);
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
