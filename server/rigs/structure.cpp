#include "server/rigs/structure.h"

#include <algorithm>
#include <utility>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::state {

std::shared_ptr<const Structure> Structures::add(Rig rig, wire::Blobs blobs) {
  blobs.merge(wire::seal(rig));
  std::string bytes = wire::encode_structure(rig);
  if (bytes.size() > kMaxFileBytes) {
    fail(ErrorCode::kResourceExhausted, "the description takes {} bytes; the limit is {}",
         bytes.size(), kMaxFileBytes);
  }
  const std::string hash = wire::content_hash(bytes);
  blobs.emplace(hash, std::move(bytes));

  // Compiling the stored form gives the very skeleton that viewers and a restarted server get.
  auto structure = obtain(hash, blobs);
  for (const std::string& asset : structure->assets) {
    if (const auto blob = blobs.find(asset); blob != blobs.end()) {
      assets_.put_asset(asset, blob->second);
    }
  }
  return structure;
}

std::shared_ptr<const Structure> Structures::open(const std::string& hash) {
  return obtain(hash, {});
}

std::shared_ptr<const Structure> Structures::obtain(const std::string& hash,
                                                    const wire::Blobs& blobs) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = compiled_.find(hash); found != compiled_.end()) {
      if (auto structure = found->second.lock()) return structure;
    }
  }
  const auto fetch = [&](const std::string& asset) {
    const auto blob = blobs.find(asset);
    return blob != blobs.end() ? blob->second : assets_.asset(asset);
  };
  Rig rig = wire::decode_structure(fetch(hash));
  decoded_.attach(rig, fetch);

  auto structure = std::make_shared<Structure>();
  structure->hash = hash;
  structure->assets = {hash};
  for (const std::string& asset : wire::asset_hashes(rig)) structure->assets.push_back(asset);
  structure->skeleton = compile(std::move(rig));
  structure->priors = std::make_unique<Priors>(structure->skeleton, assets_);
  structure->solids = std::make_unique<Solids>(structure->skeleton, assets_);
  structure->humanoid = std::make_unique<HumanoidCache>(structure->skeleton);
  structure->played = std::make_unique<PlayedClips>(structure->skeleton);
  structure->joint_count = static_cast<int>(std::ranges::count_if(
      structure->skeleton.joints, [](const SkeletonJoint& joint) { return joint.width > 0; }));

  const std::lock_guard lock(mutex_);
  std::erase_if(compiled_, [](const auto& entry) { return entry.second.expired(); });
  compiled_[hash] = structure;
  return structure;
}

}  // namespace rigcast::state
