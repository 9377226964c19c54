#include "server/operations/reopening.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.h"
#include "common/kinematics/clip_fit.h"
#include "server/operations/named_poses.h"
#include "server/rigs/meshes.h"

namespace rigcast::state {
namespace {

// Empty if there is no such clip.
std::string hash_of_clip(const Skeleton& skeleton, const std::string& name) {
  const int index = skeleton.clip_index.find(name);
  return index < 0 ? "" : skeleton.clips[index].source->motion.hash;
}

// The model as it was last loaded. Null once the history no longer needs it and it has been
// dropped.
std::shared_ptr<const Structure> last_loaded(Structures& structures, const std::string& hash) {
  try {
    return structures.open(hash);
  } catch (const Error&) {
    return nullptr;
  }
}

// Nothing if none of it fits.
std::optional<Motion> what_fits(const Skeleton& skeleton, const Clip& clip,
                                std::vector<std::string>& warnings) {
  Motion motion = *clip.motion.data;
  const std::size_t lost =
      erase_parts_if(motion, [&](const auto& part) { return !fits(skeleton, "", part); });
  if (lost == 0) return motion;
  warnings.push_back(
      fmt::format("{} tracks or pins of clip '{}' no longer fit the model; undo brings them back",
                  lost, clip.name));
  return motion.tracks.empty() && motion.shapes.empty() ? std::nullopt
                                                        : std::optional(std::move(motion));
}

// A clip that the user has made or changed keeps its name. One that they have left as it was loaded
// gives way to the file's. Where it is not known which, the file's gets the name.
std::shared_ptr<const Structure> with_clips_kept(Structures& structures, const Snapshot& now,
                                                 const std::shared_ptr<const Structure>& loaded,
                                                 std::vector<std::string>& warnings) {
  const Skeleton& skeleton = loaded->skeleton;
  const std::shared_ptr<const Structure> before = last_loaded(structures, now.loaded_hash);
  Rig rig = *skeleton.rig;
  std::vector<Clip>& clips = rig.graph.clips;
  const auto free_name = [&](const std::string& name, std::string_view origin) {
    for (int count = 1;; ++count) {
      std::string other = fmt::format("{} ({} {})", name, origin, count);
      if (now.skeleton().clip_index.find(other) < 0 &&
          std::ranges::count(clips, other, &Clip::name) == 0)
        return other;
    }
  };
  bool has_kept = false;
  for (const Clip& clip : now.skeleton().rig->graph.clips) {
    const std::string in_file = hash_of_clip(skeleton, clip.name);
    const std::string was = before ? hash_of_clip(before->skeleton, clip.name) : "";
    if (clip.motion.hash == in_file || clip.motion.hash == was) continue;
    std::optional<Motion> motion = what_fits(skeleton, clip, warnings);
    if (!motion) continue;
    has_kept = true;
    Clip kept{clip.name, {.data = std::make_shared<const Motion>(*std::move(motion))}};
    const auto namesake = std::ranges::find(clips, clip.name, &Clip::name);
    if (namesake != clips.end() && in_file == was) {
      *namesake = std::move(kept);
      continue;
    }
    if (!in_file.empty()) {
      std::string& renamed = before && namesake != clips.end() ? namesake->name : kept.name;
      renamed = free_name(clip.name, &renamed == &kept.name ? "earlier" : "file");
      warnings.push_back(fmt::format(
          "the file has another clip '{}', so one of the two is now '{}'", clip.name, renamed));
    }
    clips.push_back(std::move(kept));
  }
  return has_kept ? structures.add(std::move(rig), {}, now.stored.structure.get()) : loaded;
}

}  // namespace

Receipt reopen_rig(Registry& registry, const Command& command,
                   const std::shared_ptr<const Structure>& loaded, v1::LoadRigResponse reply) {
  Receipt receipt = registry.change(
      command, v1::CHANGE_KIND_LOAD, [&](const Snapshot& now) -> std::optional<Draft> {
        if (!now.exists()) fail(ErrorCode::kAborted, "it was deleted meanwhile; load it again");
        if (now.loaded_hash == loaded->hash) return std::nullopt;
        std::vector<std::string> warnings;
        Contents contents = with_replaced_model(
            registry, now.stored, with_clips_kept(registry.structures(), now, loaded, warnings));
        reply.mutable_warnings()->Add(warnings.begin(), warnings.end());
        return Draft{with_shapes_of_new_meshes(std::move(contents), now.skeleton(), {}),
                     "replace the rig, and keep its clips", 0, reply.SerializeAsString(),
                     loaded->hash};
      });
  if (!receipt.has_change()) receipt.set_reply(reply.SerializeAsString());
  return receipt;
}

}  // namespace rigcast::state
