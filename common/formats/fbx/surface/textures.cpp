#include "common/formats/fbx/surface/textures.h"

#include <openssl/evp.h>

#include <algorithm>
#include <array>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

std::string from_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()),
                                   static_cast<int>(text.size()));
  const int padding = text.ends_with("==") ? 2 : static_cast<int>(text.ends_with('='));
  if (size < padding) refuse("it is not base64");
  bytes.resize(size - padding);
  return bytes;
}

// An ASCII file has it in pieces of base64, each of which may be padded.
std::string content_of(const Object& video, bool is_binary) {
  const Record& content = video.record["Content"];
  std::string bytes;
  std::string pending;
  for (std::size_t i = 0; i < content.values.size(); ++i) {
    (is_binary ? bytes : pending) += content.text(i);
    if (!pending.empty() && (pending.ends_with('=') || i + 1 == content.values.size())) {
      bytes += from_base64(std::exchange(pending, ""));
    }
  }
  return bytes;
}

bool has_content(const Object& video) { return !video.record["Content"].text().empty(); }

}  // namespace

std::string texture_path(const Object& object) {
  for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
    std::string path(object.record[name].text().substr(0, kMaxNameBytes));
    std::ranges::replace(path, '\\', '/');
    if (!path.empty()) return path;
  }
  return "";
}

TextureImages::TextureImages(const std::string& file, Sources& sources, Job& job)
    : file_(file), sources_(sources), job_(job) {
  for (const Object* video : job.scene().all("Video")) {
    if (has_content(*video)) embeddings_.try_emplace(texture_path(*video), video);
  }
  embeddings_.erase("");
}

// Of several videos that show one file, only the first has its content.
const Object* TextureImages::embedding_of(const Object& texture) const {
  std::vector<const Object*> holders = texture.members_of("Video");
  holders.push_back(&texture);
  for (const Object* holder : holders) {
    job_.spend(texture.members.size() + holder->record.children.size());
    if (has_content(*holder)) return holder;
    const auto found = embeddings_.find(texture_path(*holder));
    if (found != embeddings_.end()) return found->second;
  }
  return nullptr;
}

// The stored path seldom survives a download, so the usual places are tried too.
std::string TextureImages::find_file(const std::string& path) {
  const std::string own_name = path.substr(path.rfind('/') + 1);
  const std::array names{resolve_name(file_, path), resolve_name(file_, own_name),
                         resolve_name(file_, "textures/" + own_name)};
  for (const std::string& name : names) {
    try {
      if (sources_.require(name, "texture") != nullptr) return *sent_.insert(name).first;
      is_waiting_ = true;
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInvalidArgument) throw;
    }
  }
  // The importer warns that it is missing.
  return printable(names.front().substr(0, kMaxNameBytes));
}

Asset<Image> TextureImages::of(const Object& texture) {
  const Object* video = embedding_of(texture);
  const std::string path = texture_path(video != nullptr ? *video : texture);
  const auto [entry, fresh] = images_.try_emplace({video, path});
  if (video == nullptr && path.empty()) {
    job_.note("textures that have no image are left out", texture.name);
  } else if (fresh) {
    const std::string name = video == nullptr ? find_file(path) : "";
    try {
      const bool is_binary = job_.scene().document().is_binary;
      entry->second = video != nullptr ? converter_.embedded(content_of(*video, is_binary))
                                       : converter_.external(name, sources_);
    } catch (const Error& error) {
      sources_.warn(fmt::format("file '{}': texture {} is left out: {}", file_,
                                excerpt(path.substr(path.rfind('/') + 1)), error.what()));
    }
  }
  return entry->second;
}

}  // namespace rigcast::formats::fbx
