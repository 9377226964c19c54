#include "viewer/session/collision_watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/wire/pose.h"

namespace rigcast::viewer {
namespace {

constexpr std::chrono::milliseconds kPauseBetweenChecks{25};
constexpr std::chrono::seconds kCheckTimeout{30};
constexpr int kMaxShownContacts = 200;
// A larger rig is checked only when the user asks.
constexpr std::size_t kMaxNodesCheckedUnasked = 500;

bool is_solid(const client::Client& client, const std::string& rig, const Skeleton& skeleton,
              const client::CallOptions& options) {
  if (skeleton.nodes.size() > kMaxNodesCheckedUnasked) return false;
  const auto has_collision_shape = [](const SkeletonNode& node) {
    return std::ranges::any_of(node.source->shapes, &Shape::collision);
  };
  if (std::ranges::any_of(skeleton.nodes, has_collision_shape)) return true;
  v1::CheckCollisionsRequest request;
  request.set_rig(rig);
  request.set_max_contacts(1);
  for (const SkeletonJoint& joint : skeleton.joints)
    wire::write_joint(joint, skeleton.rest_pose, *request.mutable_joints());
  return client.call<v1::CheckCollisionsResponse>(request, options).has_nearest();
}

}  // namespace

Collided find_collided(const client::Client& client,
                       const std::shared_ptr<const Skeleton>& skeleton,
                       const v1::CheckCollisionsRequest& request,
                       const client::CallOptions& options) {
  v1::CheckCollisionsRequest bounded = request;
  bounded.set_max_contacts(kMaxShownContacts);
  const auto reply = client.call<v1::CheckCollisionsResponse>(bounded, options);
  Collided found{skeleton};
  for (const v1::Contact& contact : reply.contacts()) {
    for (const std::string& name : {contact.node(), contact.other_node()}) {
      if (const int node = skeleton->node_index.find(name); node >= 0) found.nodes.push_back(node);
    }
  }
  std::ranges::sort(found.nodes);
  found.nodes.erase(std::unique(found.nodes.begin(), found.nodes.end()), found.nodes.end());
  if (reply.colliding()) {
    found.summary = fmt::format(
        "{} hits {}{}", reply.contacts(0).node(), reply.contacts(0).other_node(),
        reply.contacts_size() > 1 ? fmt::format(" (+{})", reply.contacts_size() - 1) : "");
  } else if (reply.incomplete()) {
    found.summary = "not every shape is checked";
  }
  return found;
}

CollisionWatch::CollisionWatch(client::Client client, std::function<void()> on_news)
    : client_(std::move(client)),
      on_news_(std::move(on_news)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void CollisionWatch::follow(const std::string& rig,
                            const std::shared_ptr<const client::MirrorState>& state, bool wanted) {
  const std::lock_guard lock(mutex_);
  if (state->status != client::MirrorStatus::kLive ||
      (state == subject_.state && wanted == subject_.wanted))
    return;
  const auto& old = subject_.state;
  if (!old || wanted != subject_.wanted || state->skeleton != old->skeleton ||
      state->rig_id != old->rig_id || (wanted && state->pose != old->pose)) {
    is_stale_ = true;
    changed_.notify_one();
  }
  subject_ = {rig, state, wanted};
}

std::shared_ptr<const Collided> CollisionWatch::collided() const {
  const std::lock_guard lock(mutex_);
  return collided_;
}

std::string CollisionWatch::solid_rig_id() const {
  const std::lock_guard lock(mutex_);
  return solid_rig_id_;
}

void CollisionWatch::run(const std::stop_token& stop) {
  const client::CallOptions options{.timeout = kCheckTimeout, .stop = stop};
  std::string judged_rig_id;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return is_stale_; }) && !stop.stop_requested()) {
    is_stale_ = false;
    const auto [rig, state, wanted] = subject_;
    lock.unlock();
    bool is_newly_solid = false;
    Collided found;
    try {
      is_newly_solid = std::exchange(judged_rig_id, state->rig_id) != state->rig_id &&
                       is_solid(client_, rig, *state->skeleton, options);
      v1::CheckCollisionsRequest request;
      request.set_rig(rig);
      if (wanted) found = find_collided(client_, state->skeleton, request, options);
    } catch (const client::RpcError&) {
      if (wanted) found.summary = "collisions could not be checked";
    }
    lock.lock();
    const bool is_news = is_newly_solid || found != *collided_;
    if (is_newly_solid) solid_rig_id_ = state->rig_id;
    if (found != *collided_) collided_ = std::make_shared<const Collided>(std::move(found));
    if (is_news) on_news_();
    changed_.wait_for(lock, stop, kPauseBetweenChecks, [] { return false; });
  }
}

}  // namespace rigcast::viewer
