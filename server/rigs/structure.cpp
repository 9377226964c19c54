#include "server/rigs/structure.h"

#include <algorithm>
#include <map>
#include <utility>

#include "common/base/error.h"
#include "common/model/limits.h"

namespace rigcast::state {
namespace {

constexpr std::size_t kIndexEntryBytes = 112;

// A name is kept in its node or joint, and again in an index.
std::size_t bytes_of_name(const std::string& name) { return kIndexEntryBytes + 2 * name.size(); }

// Without its assets.
std::size_t estimated_bytes(const Skeleton& skeleton) {
  std::size_t bytes =
      skeleton.rest_pose.size() * sizeof(double) + skeleton.exclusions.size() * sizeof(NodePair);
  for (const SkeletonNode& node : skeleton.nodes) {
    bytes += sizeof(node) + sizeof(Eigen::Affine3d) + bytes_of_name(node.name);
  }
  for (const SkeletonJoint& joint : skeleton.joints) {
    bytes += sizeof(joint) + joint.rest.size() * sizeof(double) + bytes_of_name(joint.name);
  }
  for (const SkeletonSkin& skin : skeleton.skins) bytes += skin.nodes.size() * sizeof(int);
  for (const SkeletonClip& clip : skeleton.clips) {
    bytes += sizeof(clip) + clip.targets.size() * sizeof(Slice) + bytes_of_name(clip.name);
  }
  for_each_graph(*skeleton.rig, [&](const Graph& graph) {
    for (const Node& node : graph.nodes) {
      bytes += sizeof(node) + node.shapes.size() * sizeof(Shape) + node.extras.size();
    }
    for (const Skin& skin : graph.skins) bytes += skin.nodes.size() * sizeof(Eigen::Affine3d);
  });
  return bytes;
}

// The least that compiling it will take, known before that is spent. 0 if its instances are beyond
// the limit, or go round in a circle, for compile() to refuse.
std::size_t least_bytes(const Rig& rig) {
  constexpr double kNodeBytes = sizeof(SkeletonNode) + sizeof(Eigen::Affine3d) + kIndexEntryBytes;
  constexpr double kJointBytes = sizeof(SkeletonJoint) + kIndexEntryBytes;
  constexpr int kDeepestNesting = 64;
  std::map<std::string_view, Eigen::Vector2d> parts;  // The nodes and joints of each.
  const auto count = [&](const Graph& graph) {
    Eigen::Vector2d total = Eigen::Vector2d::Zero();
    for (const Node& node : graph.nodes) {
      total += Eigen::Vector2d(1, node.joint ? 1 : 0);
      if (const auto part = parts.find(node.part); part != parts.end()) total += part->second;
    }
    return total;
  };
  // Each pass settles the parts that lie one level further out.
  bool changed = true;
  for (int pass = 0; changed && pass <= kDeepestNesting; ++pass) {
    changed = false;
    for (const Part& part : rig.parts) {
      const Eigen::Vector2d total = count(part.graph);
      Eigen::Vector2d& known = parts.try_emplace(part.name, Eigen::Vector2d::Zero()).first->second;
      changed = std::exchange(known, total) != total || changed;
    }
  }
  const Eigen::Vector2d total = count(rig.graph);
  if (changed || !(total.x() <= kMaxNodes)) return 0;
  return static_cast<std::size_t>(total.dot(Eigen::Vector2d(kNodeBytes, kJointBytes)));
}

// For each asset of `later` that is a new version of one of `earlier`, the hash of that.
std::map<std::string, std::string> earlier_versions(const Structure& later,
                                                    const Structure& earlier) {
  std::map<std::string, std::string> versions{{later.hash, earlier.hash}};
  for (const SkeletonClip& clip : later.skeleton.clips) {
    const int index = earlier.skeleton.clip_index.find(clip.name);
    if (index >= 0)
      versions[clip.source->motion.hash] = earlier.skeleton.clips[index].source->motion.hash;
  }
  return versions;
}

}  // namespace

std::shared_ptr<const Structure> Structures::add(Rig rig, wire::Blobs blobs,
                                                 const Structure* earlier) {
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
  std::map<std::string, std::string> versions;
  if (earlier != nullptr) versions = earlier_versions(*structure, *earlier);
  for (const std::string& asset : structure->assets) {
    if (const auto blob = blobs.find(asset); blob != blobs.end()) {
      assets_.put_version(asset, blob->second, versions[asset]);
    }
  }
  return structure;
}

std::shared_ptr<const Structure> Structures::open(const std::string& hash) {
  try {
    return obtain(hash, {});
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kNotFound) throw;
    fail(ErrorCode::kDataLoss, "part of it has been lost ({})", error.what());
  }
}

void Structures::store_again(const Structure& structure) {
  Rig rig = *structure.skeleton.rig;
  const std::string description = wire::encode_structure(rig);
  assets_.put_asset(wire::content_hash(description), description);
  for_each_asset(rig, [](auto& asset) { asset.hash.clear(); });
  for (const auto& [hash, bytes] : wire::seal(rig)) assets_.put_asset(hash, bytes);
}

MemoryBudget::Hold Structures::memory_for_asset(const std::string& hash, const wire::Blobs& blobs) {
  if (MemoryBudget::Hold shared = asset_memory_.find(hash)) return shared;
  const auto blob = blobs.find(hash);
  const std::size_t stored =
      blob != blobs.end() ? blob->second.size() : assets_.asset_size(hash).value_or(0);
  // Integers are packed when stored, so a decoded asset is larger.
  MemoryBudget::Hold hold = budget_.take(stored + stored / 2);
  asset_memory_.put(hash, hold);
  return hold;
}

std::shared_ptr<const Structure> Structures::obtain(const std::string& hash,
                                                    const wire::Blobs& blobs) {
  // A crowd of readers may all want it at once, and only the first is to do the work.
  const NameLocks::Lock compiling(compiling_, hash);
  if (auto structure = compiled_.find(hash)) return structure;
  const auto fetch = [&](const std::string& asset) {
    const auto blob = blobs.find(asset);
    return blob != blobs.end() ? blob->second : assets_.asset(asset);
  };
  Rig rig = wire::decode_structure(fetch(hash));
  auto structure = std::make_shared<Structure>();
  structure->hash = hash;
  structure->assets = {hash};
  for (const std::string& asset : wire::asset_hashes(rig)) {
    structure->assets.push_back(asset);
    structure->memory.push_back(memory_for_asset(asset, blobs));
  }
  decoded_.attach(rig, fetch);
  MemoryBudget::Hold reserved = budget_.take(least_bytes(rig));
  structure->skeleton = compile(std::move(rig));
  reserved.reset();
  structure->memory.push_back(budget_.take(estimated_bytes(structure->skeleton)));
  structure->priors = std::make_unique<Priors>(structure->skeleton, assets_);
  structure->solids = std::make_unique<Solids>(structure->skeleton, assets_);
  structure->humanoid = std::make_unique<HumanoidCache>(structure->skeleton);
  structure->played = std::make_unique<PlayedClips>(structure->skeleton);
  structure->joint_count = static_cast<int>(std::ranges::count_if(
      structure->skeleton.joints, [](const SkeletonJoint& joint) { return joint.width > 0; }));

  compiled_.put(hash, structure);
  return structure;
}

}  // namespace rigcast::state
