#include "common/wire/assets.h"

#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>
#include <typeinfo>

#include "common/base/error.h"
#include "common/model/limits.h"
#include "common/wire/rig.h"
#include "common/wire/rig_text.h"

namespace rigcast::wire {
namespace {

std::string stored_form(const Mesh& mesh) { return encode_mesh(mesh); }
std::string stored_form(const Motion& motion) { return encode_motion(motion); }
std::string stored_form(const Image& image) { return image.bytes; }

void decode_into(const std::string& bytes, Mesh& mesh) { mesh = decode_mesh(bytes); }
void decode_into(const std::string& bytes, Motion& motion) { motion = decode_motion(bytes); }
void decode_into(std::string bytes, Image& image) { image.bytes = std::move(bytes); }

std::string within_asset_limit(std::string bytes, std::string_view what) {
  if (bytes.size() > kMaxFileBytes) {
    refuse("{} takes {} MiB when stored; the limit is {} MiB", what, bytes.size() >> 20,
           kMaxFileBytes >> 20);
  }
  return bytes;
}

}  // namespace

std::string content_hash(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Blobs seal(Rig& rig) {
  Blobs blobs;
  std::map<const void*, std::string> hashes;  // Many shapes may share one mesh.
  for_each_asset(rig, [&](auto& asset) {
    if (!asset.data || !asset.hash.empty()) return;
    std::string& hash = hashes[asset.data.get()];
    if (hash.empty()) {
      std::string bytes = within_asset_limit(stored_form(*asset.data), "a mesh, texture or clip");
      hash = content_hash(bytes);
      blobs.emplace(hash, std::move(bytes));
    }
    asset.hash = hash;
  });
  return blobs;
}

std::set<std::string> asset_hashes(const Rig& rig) {
  std::set<std::string> hashes;
  for_each_asset(rig, [&](const auto& asset) {
    if (!asset.hash.empty()) hashes.insert(asset.hash);
  });
  return hashes;
}

std::string encode_structure(const Rig& rig) {
  google::protobuf::Arena arena;
  auto& message = *google::protobuf::Arena::CreateMessage<v1::Rig>(&arena);
  write(rig, message);
  return within_asset_limit(message.SerializeAsString(), "the rig's structure");
}

Rig decode_structure(std::string_view bytes) {
  google::protobuf::Arena arena;
  auto& message = *google::protobuf::Arena::CreateMessage<v1::Rig>(&arena);
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    refuse("the asset is not a Rig message");
  }
  return read(message);
}

template <class Data>
std::shared_ptr<const Data> AssetCache::obtain(const std::string& hash, const Fetch& fetch) {
  // A description may name the same bytes as a mesh and as an image.
  const std::string key = hash + typeid(Data).name();
  {
    const std::scoped_lock lock(mutex_);
    if (auto held = decoded_[key].lock()) return std::static_pointer_cast<const Data>(held);
  }
  auto data = std::make_shared<Data>();
  decode_into(fetch(hash), *data);

  const std::scoped_lock lock(mutex_);
  decoded_[key] = data;
  if (decoded_.size() >= sweep_at_) {
    std::erase_if(decoded_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 64 + 2 * decoded_.size();
  }
  return data;
}

void AssetCache::attach(Rig& rig, const Fetch& fetch) {
  for_each_asset(rig, [&]<class Data>(Asset<Data>& asset) {
    if (!asset.data && !asset.hash.empty()) asset.data = obtain<Data>(asset.hash, fetch);
  });
}

}  // namespace rigcast::wire
