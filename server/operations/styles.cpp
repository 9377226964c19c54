#include "server/operations/styles.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "common/base/error.h"
#include "common/ik/style/latent_map.h"
#include "common/model/validate.h"
#include "common/wire/ik/style.h"
#include "server/operations/clips.h"
#include "server/operations/training_poses.h"
#include "server/rigs/problems.h"

namespace rigcast::state {
namespace {

constexpr int kDefaultMapResolution = 64;
constexpr double kShareOfEachReport = 0.01;

// One too large for an int is past every limit, and is refused as such.
int style_setting(std::uint32_t given) {
  return static_cast<int>(std::min<std::uint32_t>(given, std::numeric_limits<int>::max()));
}

void require_room_for_style(const Items& items, const v1::TrainStyleRequest& request) {
  require_name(request.name(), "style");
  if (!items.contains({internal::Item::kStyle, request.name()})) {
    if (items_of(items, internal::Item::kStyle).size() >= kMaxStoredStyles) {
      fail(ErrorCode::kResourceExhausted, "a rig may have {} styles; delete one first",
           kMaxStoredStyles);
    }
  } else if (!request.replace()) {
    fail(ErrorCode::kAlreadyExists,
         "there is already a style '{}'; replace it or choose another name", request.name());
  }
}

// Stores the style as an asset, and describes all but who made it and when.
v1::StyleInfo learn_style(journal::AssetStore& assets, const Contents& stored,
                          const v1::TrainStyleRequest& request, const TrainingProgress& progress,
                          const ik::Cancelled& cancelled) {
  const style::TrainingOptions options{
      .latent_dimensions = style_setting(request.latent_dimensions()),
      .active_poses = style_setting(request.active_poses()),
      .iterations = style_setting(request.iterations())};
  double reported = -1;
  const auto go_on = [&](double share) {
    if (progress && share >= reported + kShareOfEachReport) {
      v1::TrainStyleResponse report;
      report.set_progress(reported = share);
      progress(report);
    }
    return !(cancelled && cancelled());
  };
  v1::StyleInfo info;
  const style::Style learned = style::train(
      stored.skeleton(), training_poses(assets, stored, request, info), options, go_on);

  const std::string bytes = wire::encode_style(learned);
  info.set_name(request.name());
  info.set_pose_count(learned.trained_poses);
  info.set_joint_count(learned.joints.size());
  info.set_latent_dimensions(learned.latent_dimensions);
  info.set_hash(wire::content_hash(bytes));
  assets.put_asset(info.hash(), bytes);
  // So that the first drag does not have to, while it holds up the rig's other writers.
  stored.structure->priors->open(info.hash());
  return info;
}

Draft draft_style(const Contents& stored, const v1::StyleInfo& info) {
  internal::Item item;
  item.set_name(info.name());
  item.add_assets(info.hash());
  *item.mutable_style() = info;
  Items items = *stored.items;
  put(items, std::move(item));

  v1::TrainStyleResponse response;
  response.set_progress(1);
  *response.mutable_style() = info;
  return {with_items(stored, std::move(items)), "train style " + info.name(), 0,
          response.SerializeAsString()};
}

}  // namespace

v1::TrainStyleResponse train_style(Registry& registry, const v1::TrainStyleRequest& request,
                                   const std::string& user, const TrainingProgress& progress,
                                   const ik::Cancelled& cancelled) {
  const Command command = command_of(request, user);
  // A change that changes nothing: a retry gets its answer, and a doomed call fails before the
  // work.
  Version start;
  const Receipt earlier = registry.change(command, v1::CHANGE_KIND_STYLE, [&](const Snapshot& now) {
    require_room_for_style(*now.stored.items, request);
    start = now;
    return std::nullopt;
  });
  if (earlier.has_change()) return response_of<v1::TrainStyleResponse>(earlier);

  v1::StyleInfo info = in_context("rig", request.rig(), [&] {
    return learn_style(registry.assets(), start.stored, request, progress, cancelled);
  });
  info.set_user(user);
  *info.mutable_time() = to_timestamp(registry.now());
  return response_of<v1::TrainStyleResponse>(
      registry.change(command, v1::CHANGE_KIND_STYLE, [&](const Snapshot& now) {
        if (cancelled && cancelled()) fail(ErrorCode::kCancelled, "training was cancelled");
        if (now.rig_id != start.rig_id) {
          fail(ErrorCode::kAborted, "it was deleted and loaded again during training; train again");
        }
        require_room_for_style(*now.stored.items, request);
        return draft_style(now.stored, info);
      }));
}

Receipt delete_style(Registry& registry, const v1::DeleteStyleRequest& request,
                     const std::string& user) {
  const auto compute = [&](const Snapshot& now) {
    Items items = *now.stored.items;
    items.erase({internal::Item::kStyle, style_at(now.stored, request.name()).name()});
    return Draft{with_items(now.stored, std::move(items)), "delete style " + request.name()};
  };
  return registry.change(command_of(request, user), v1::CHANGE_KIND_STYLE, compute);
}

v1::GetStyleMapResponse map_style(const Contents& stored, const v1::GetStyleMapRequest& request) {
  const style::LatentMap map = style::draw_map(
      *prior_of(stored, request.name()),
      request.resolution() == 0 ? kDefaultMapResolution : style_setting(request.resolution()));
  v1::GetStyleMapResponse response;
  *response.mutable_style() = style_at(stored, request.name());
  response.set_resolution(map.resolution);
  response.mutable_likelihood()->Assign(map.likelihood.begin(), map.likelihood.end());
  for (const Eigen::Vector2d& example : map.examples)
    wire::write(example, *response.add_examples());
  return response;
}

}  // namespace rigcast::state
