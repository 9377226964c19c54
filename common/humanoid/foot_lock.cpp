#include "common/humanoid/foot_lock.h"

#include "common/humanoid/contacts.h"
#include "common/humanoid/joint_turns.h"

namespace rigcast::humanoid {

FootLock::FootLock(const Body& body, std::span<const double> times_s,
                   const std::function<Pose(double)>& pose_at)
    : body_(&body), poser_(body) {
  std::vector<Stance> stances;
  stances.reserve(times_s.size());
  for (const double time_s : times_s)
    stances.push_back(read_body_pose(body, pose_at(time_s)).stance);
  std::vector<Hold> holds;
  for (const Contact& contact : find_footfalls(body, times_s, stances).contacts) {
    const auto during = std::span(stances).subspan(contact.first, contact.last - contact.first + 1);
    holds.push_back(
        {contact.side, contact.first, {during.size(), mean_ball(body, contact.side, during)}});
  }
  contact_count_ = holds.size();
  if (!holds.empty()) planting_.emplace(body, times_s, stances, holds);
}

void FootLock::apply(std::size_t frame, Pose& pose) {
  if (!planting_) return;
  BodyPose wanted = read_body_pose(*body_, pose);
  const double drop = planting_->apply(frame, /*has_floor=*/false, wanted);
  if (drop > 0) shift_root(*body_, -drop * body_->up(), pose);
  poser_.apply_legs(wanted, pose);
}

}  // namespace rigcast::humanoid
