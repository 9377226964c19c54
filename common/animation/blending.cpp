#include "common/animation/blending.h"

#include <algorithm>
#include <cmath>

#include "common/animation/sampling.h"

namespace rigcast {

void blend_toward(const Skeleton& skeleton, std::span<const double> target, double weight,
                  int subtree, std::span<double> pose) {
  const int end =
      subtree < 0 ? static_cast<int>(skeleton.nodes.size()) : skeleton.nodes[subtree].subtree_end;
  for (int node = std::max(subtree, 0); node < end; ++node) {
    if (skeleton.nodes[node].joint < 0) continue;
    const SkeletonJoint& joint = skeleton.joints[skeleton.nodes[node].joint];
    const std::span<double> values = pose.subspan(joint.offset, joint.width);
    const std::span<const double> wanted = target.subspan(joint.offset, joint.width);
    if (std::ranges::equal(values, wanted)) continue;

    const Slice rotation = channel_slice(joint, Channel::kRotation);
    for (int i = 0; i < joint.width; ++i) {
      if (i < rotation.offset || i >= rotation.offset + rotation.width) {
        values[i] = std::lerp(values[i], wanted[i], weight);
      }
    }
    if (rotation.width > 0) {
      Eigen::Map<Eigen::Quaterniond> turned(&values[rotation.offset]);
      turned = turned.slerp(weight, Eigen::Quaterniond(&wanted[rotation.offset])).normalized();
    }
  }
}

Range clip_span_s(const SkeletonClip& clip) { return time_span_s(*clip.source->motion.data); }

double looped_time_s(double time_s, const Range& span_s) {
  if (time_s >= span_s.lower && time_s <= span_s.upper) return time_s;
  const double lap_s = span_s.upper - span_s.lower;
  if (lap_s == 0) return span_s.lower;
  return time_s - lap_s * std::floor((time_s - span_s.lower) / lap_s);
}

void sample_mix(const Skeleton& skeleton, const Mix& mix, double time_s, std::span<double> pose,
                const ClipLookup& played) {
  const auto clip_at = [&](int index) -> const SkeletonClip& {
    return played ? played(index) : skeleton.clips[index];
  };
  const double elapsed_s = time_s - clip_span_s(skeleton.clips[mix.clip]).lower;
  const auto sample = [&](const SkeletonClip& clip, double own_time_s, std::span<double> into) {
    sample_clip(clip, mix.loop ? looped_time_s(own_time_s, clip_span_s(clip)) : own_time_s, into);
  };
  sample(clip_at(mix.clip), time_s, pose);

  Pose layered;
  for (const Layer& layer : mix.layers) {
    const SkeletonClip& clip = clip_at(layer.clip);
    layered.assign(pose.begin(), pose.end());
    sample(clip, clip_span_s(clip).lower + layer.offset_s + elapsed_s, layered);
    blend_toward(skeleton, layered, layer.weight, layer.subtree, pose);
  }
}

}  // namespace rigcast
