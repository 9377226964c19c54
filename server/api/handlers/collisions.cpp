#include <algorithm>
#include <chrono>
#include <memory>
#include <vector>

#include "common/collision/motion/clip_check.h"
#include "common/wire/planning/plan.h"
#include "server/api/batching.h"
#include "server/api/handlers/handlers.h"
#include "server/api/handlers/requested_pose.h"
#include "server/api/joint_rows.h"
#include "server/api/paging.h"
#include "server/operations/planning.h"
#include "server/rigs/limits.h"
#include "server/rigs/problems.h"

namespace rigcast::api {
namespace {

constexpr std::size_t kDefaultMaxContacts = 100;
// A contact's numbers and framing, and two names of a usual length.
constexpr std::size_t kBytesPerContact = 200;

void write_deepest_or_nearest(collision::Checker& checker, bool colliding, v1::Contact& out) {
  if (colliding) {
    wire::write(checker.scene(), checker.contacts(kDefaultMaxContacts).contacts.front(), out);
  } else if (const std::optional<collision::Contact> nearest = checker.nearest()) {
    wire::write(checker.scene(), *nearest, out);
  }
}

void require_reply_fits(const google::protobuf::Message& response, std::string_view cure) {
  if (response.ByteSizeLong() > state::kMaxReplyBytes) {
    fail(ErrorCode::kResourceExhausted, "the answer does not fit in a reply; {}", cure);
  }
}

}  // namespace

void check_collisions(const Call& call, const state::Snapshot& now,
                      const v1::CheckCollisionsRequest& request,
                      v1::CheckCollisionsResponse& response) {
  if (request.max_contacts() > collision::kMaxContacts) {
    refuse("max_contacts is {}; the most is {}", request.max_contacts(), collision::kMaxContacts);
  }
  const auto scene = state::read_scene(now.stored.structure, request.collisions());
  collision::Checker checker(*scene, call.cancelled());
  checker.place(requested_pose(now, request));
  const collision::ContactList list =
      checker.contacts(request.max_contacts() > 0 ? request.max_contacts() : kDefaultMaxContacts);
  response.set_colliding(!list.contacts.empty());
  response.set_more_contacts(list.truncated);
  wire::write(*scene, list.contacts, *response.mutable_contacts());
  if (const auto nearest = response.colliding() ? std::nullopt : checker.nearest()) {
    wire::write(*scene, *nearest, *response.mutable_nearest());
  }
  wire::write_omissions(*scene, response);
  state::stamp(now, response);
}

void batch_check_collisions(const Call& call, const state::Snapshot& now,
                            const v1::BatchCheckCollisionsRequest& request,
                            v1::BatchCheckCollisionsResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  std::vector<int> named;
  for (const std::string& name : request.joint_names())
    named.push_back(skeleton.joint_index.at(name));
  const JointRows given(skeleton, *now.pose, named,
                        {request.values().data(), request.values().data() + request.values_size()});
  const auto scene = state::read_scene(now.stored.structure, request.collisions());
  state::stamp(now, response);
  wire::write_omissions(*scene, response);
  require_rows_fit(given.count(), 1 + (request.with_contacts() ? kBytesPerContact : 0),
                   response.ByteSizeLong());
  response.mutable_colliding()->Resize(static_cast<int>(given.count()), false);
  for (std::size_t row = 0; request.with_contacts() && row < given.count(); ++row)
    response.add_contacts();

  bool* const colliding = response.mutable_colliding()->mutable_data();
  const auto contacts = response.mutable_contacts()->pointer_begin();
  const std::size_t width = ik::packed_width(skeleton, given.joints());
  run_batch(given.count(), RowOrder::kAny, call.cancelled(), [&]() -> RowWorker {
    return [&, checker = std::make_shared<collision::Checker>(), pose = *now.pose,
            slice = std::vector<double>()](std::size_t first, std::size_t rows,
                                           const collision::Cancelled& stopped) mutable {
      checker->attach(*scene, stopped);
      given.read(first, rows, slice);
      for (std::size_t row = 0; row < rows; ++row) {
        ik::unpack(skeleton, given.joints(), std::span(slice).subspan(row * width, width), pose);
        colliding[first + row] = checker->collides(pose);
        if (request.with_contacts())
          write_deepest_or_nearest(*checker, colliding[first + row],
                                   *contacts[static_cast<std::ptrdiff_t>(first + row)]);
        checker->poll();
      }
    };
  });
  if (request.with_contacts()) require_reply_fits(response, "send fewer rows at a time");
}

void check_clip(const Call& call, const state::Snapshot& now, const v1::CheckClipRequest& request,
                v1::CheckClipResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  const SkeletonClip& clip = now.stored.structure->played->named(request.clip());
  const auto scene = state::read_scene(now.stored.structure, request.collisions());
  run_in_background(call.cancelled(), [&](const collision::Cancelled& stopped) {
    collision::Checker checker(*scene, stopped);
    const auto close_loops = [&](std::span<const double> before, std::span<double> pose) {
      ik::close_loops(skeleton, before, pose, stopped);
    };
    const auto blockage = collision::check_clip(checker, clip, *now.stored.pose, close_loops);
    if (!blockage) return;
    response.set_colliding(true);
    response.set_time(blockage->time_s);
    std::vector<collision::Contact> contacts = checker.contacts(kDefaultMaxContacts).contacts;
    if (contacts.empty()) contacts.push_back(checker.contact(blockage->pair));
    wire::write(*scene, contacts, *response.mutable_contacts());
  });
  wire::write_omissions(*scene, response);
  state::stamp(now, response);
}

void list_exclusions(const Call& /*call*/, const state::Snapshot& now,
                     const v1::ListExclusionsRequest& request,
                     v1::ListExclusionsResponse& response) {
  const Skeleton& skeleton = now.skeleton();
  fill_page(request, response, now.stored.structure->hash, skeleton.exclusions.size(),
            [&](std::size_t index, Page& page) {
              v1::Exclusion exclusion;
              exclusion.set_node(skeleton.nodes[skeleton.exclusions[index].first].name);
              exclusion.set_other_node(skeleton.nodes[skeleton.exclusions[index].second].name);
              if (!page.admit(exclusion.ByteSizeLong())) return false;
              *response.add_exclusions() = std::move(exclusion);
              return true;
            });
}

void plan_motion(const Call& call, const state::Snapshot& now, const v1::PlanMotionRequest& request,
                 v1::PlanMotionResponse& response) {
  run_in_background(call.cancelled(), [&](const collision::Cancelled& stopped) {
    const auto began = std::chrono::steady_clock::now();
    const state::PlannedMotion motion =
        state::plan_motion(call.registry().assets(), now.stored, *now.pose, request, stopped);
    wire::write_plan(*motion.scene, motion.plan, response);
    if (request.has_problem() && motion.plan.outcome != planning::PlanOutcome::kStartCollides) {
      response.set_ik_outcome(wire::to_wire(motion.plan.ik_outcome));
    }
    response.set_seconds(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  });
  state::stamp(now, response);
  require_reply_fits(response, "move fewer joints, or plan the motion in parts");
}

}  // namespace rigcast::api
