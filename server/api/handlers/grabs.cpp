#include <algorithm>
#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/grab/grab.h"
#include "common/grab/grips.h"
#include "common/grab/limb.h"
#include "common/kinematics/fk.h"
#include "common/wire/geometry.h"
#include "server/api/handlers/handlers.h"

namespace rigcast::api {
namespace {

int grabbed_node(const state::Snapshot& now, const v1::PlanGrabRequest& request) {
  const Skeleton& skeleton = now.skeleton();
  if (request.pin().empty()) {
    if (request.node().empty()) refuse("give the node or the pin to grab");
    const int node = skeleton.node_index.at(request.node());
    if (grab::carrying_joint(skeleton, node) < 0) {
      fail(ErrorCode::kFailedPrecondition, "no joint moves node '{}'; grab one below a joint",
           request.node());
    }
    return node;
  }
  const auto& pins = now.pins->pins();
  const auto pin = std::ranges::find(pins, request.pin(), &v1::Pin::name);
  if (pin == pins.end()) fail(ErrorCode::kNotFound, "no pin named '{}'", request.pin());
  if (pin->goal().node().empty()) refuse("pin '{}' is on no node to grab", request.pin());
  return skeleton.node_index.at(pin->goal().node());
}

}  // namespace

void get_grips(const Call& /*call*/, const state::Snapshot& now,
               const v1::GetGripsRequest& /*request*/, v1::GetGripsResponse& response) {
  state::stamp(now, response);
  const auto& body = now.stored.structure->humanoid->recognition().body;
  if (!body) return;
  for (const grab::Grip& grip : grab::grips_of(*body)) {
    v1::Grip& listed = *response.add_grips();
    listed.set_node(now.skeleton().nodes[grip.node].name);
    if (grip.detail_length) listed.set_detail_length(*grip.detail_length);
  }
}

void plan_grab(const Call& /*call*/, const state::Snapshot& now, const v1::PlanGrabRequest& request,
               v1::PlanGrabResponse& response) {
  if (!v1::GrabMotion_IsValid(request.motion())) refuse("the motion is of no known kind");
  const int node = grabbed_node(now, request);
  std::vector<Eigen::Affine3d> frames;
  forward_kinematics(now.skeleton(), *now.pose, frames);
  const auto& body = now.stored.structure->humanoid->recognition().body;
  grab::GrabPlan plan = grab::plan({now.skeleton(), *now.pose, frames, *now.pins, body.get()},
                                   {.node = node,
                                    .point = frames[node] * wire::read(request.point(), "point"),
                                    .motion = request.motion(),
                                    .pin = request.pin(),
                                    .natural = request.natural(),
                                    .on_floor = request.on_floor(),
                                    .style = request.style()});
  state::stamp(now, response);
  plan.step.set_rig(request.rig());
  *response.mutable_step() = std::move(plan.step);
  response.set_leading_goal(plan.leading_goal);
}

}  // namespace rigcast::api
