#include "common/formats/bvh/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>
#include <numbers>
#include <string>
#include <vector>

#include "common/animation/sampling.h"
#include "common/base/error.h"
#include "common/formats/bvh/euler.h"
#include "common/formats/reading/text.h"
#include "common/formats/reading/unique_names.h"
#include "common/formats/writing/job.h"
#include "common/formats/writing/timing.h"
#include "common/kinematics/fk.h"
#include "common/kinematics/skinning.h"
#include "common/model/limits.h"
#include "common/model/rotation.h"

namespace rigcast::formats {
namespace {

AxisOrder parse_rotation_order(const std::string& given) {
  std::string letters = given.empty() ? "ZXY" : given;
  for (char& c : letters) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  if (letters.size() != 3 || !std::ranges::is_permutation(letters, std::string_view("XYZ"))) {
    refuse("the rotation order is '{}'; it must be X, Y and Z in some order, such as ZYX", given);
  }
  return {letters[0] - 'X', letters[1] - 'X', letters[2] - 'X'};
}

// That of evenly spaced keys, divided if need be so that frames still fall on them.
double natural_frame_time_s(const Motion& motion) {
  const std::vector<double> keys_s = key_times_s(motion);
  if (keys_s.size() < 2) return 1 / kDefaultFrameRateHz;
  const double step_s = (keys_s.back() - keys_s.front()) / static_cast<double>(keys_s.size() - 1);
  for (std::size_t i = 0; i < keys_s.size(); ++i) {
    const double off_s = keys_s[i] - keys_s.front() - static_cast<double>(i) * step_s;
    if (std::abs(off_s) > 1e-3 * step_s) return 1 / kDefaultFrameRateHz;
  }
  constexpr double kSlowestCaptureHz = 23.9;
  const bool already_frames = std::ranges::all_of(motion.tracks, [&](const Track& track) {
    return is_piecewise_linear(track) && track.channel != Channel::kValues &&
           track.times_s.size() == keys_s.size();
  });
  if (already_frames || step_s * kSlowestCaptureHz < 1) return step_s;
  return step_s / std::ceil(step_s * kDefaultFrameRateHz - 1e-3);
}

struct BvhBone {
  Eigen::Vector3d offset;
  bool end_site = false;
  bool slides = false;                                   // Whether it has position channels.
  Eigen::Vector3d angles_rad = Eigen::Vector3d::Zero();  // In the last frame written.
};

class BvhWriter {
 public:
  explicit BvhWriter(ExportJob& job)
      : job_(job),
        skeleton_(job.skeleton),
        order_(parse_rotation_order(job.options.rotation_order)),
        clip_(job.only_clip()),
        // Many readers know of only one ROOT.
        extra_root_(skeleton_.nodes.front().subtree_end < std::ssize(skeleton_.nodes)),
        decimals_(std::clamp(8 - static_cast<int>(std::log10(skeleton_.size)), 0, 20)) {}

  std::string write() && {
    choose_frames();
    choose_channels();
    write_hierarchy();
    print("MOTION\nFrames: {}\nFrame Time: {:.12f}\n", times_s_.size(), frame_time_s_);
    for (const double time_s : times_s_) write_frame(time_s);
    warn_of_losses();
    return std::move(text_);
  }

 private:
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Args>(args)...);
  }

  void choose_frames() {
    const Motion still;
    const Motion& motion = clip_ != nullptr ? *clip_->source->motion.data : still;
    const auto rate_hz = job_.options.frame_rate_hz;
    frame_time_s_ = rate_hz ? 1 / *rate_hz : natural_frame_time_s(motion);
    times_s_ = frame_times_s(time_span_s(motion), frame_time_s_);
    if (times_s_.size() * skeleton_.nodes.size() > kMaxClipKeys) {
      fail(ErrorCode::kResourceExhausted,
           "{} frames of {} nodes are more than the limit of {} keys; choose a lower frame rate",
           times_s_.size(), skeleton_.nodes.size(), kMaxClipKeys);
    }
    if (times_s_.front() != 0) {
      job_.warn(
          fmt::format("BVH starts at 0 s, where the clip starts at {:g} s", times_s_.front()));
    }
  }

  // Scale is taken out of each frame in the world, so every node still is where it was.
  void place_bones(std::span<const double> pose) {
    forward_kinematics(skeleton_, pose, world_from_bone_);
    parent_from_bone_.resize(world_from_bone_.size());
    for (std::size_t node = 0; node < world_from_bone_.size(); ++node) {
      Eigen::Affine3d& world = world_from_bone_[node];
      const Eigen::Matrix3d rotation = nearest_rotation(world.linear());
      scaled_ = scaled_ || !world.linear().isApprox(rotation, 1e-5);
      world.linear() = rotation;
      const int parent = skeleton_.nodes[node].parent;
      parent_from_bone_[node] =
          parent < 0 ? world : world_from_bone_[parent].inverse(Eigen::Isometry) * world;
    }
  }

  void place_frame(double time_s) {
    job_.check(text_.size());
    if (clip_ == nullptr) return place_bones(job_.pose);
    sample_clip(*clip_, time_s, pose_);
    place_bones(pose_);
  }

  [[nodiscard]] bool may_be_end_site(int index) const {
    const SkeletonNode& node = skeleton_.nodes[index];
    return node.parent >= 0 && node.subtree_end == index + 1 &&
           node.name == skeleton_.nodes[node.parent].name + "_end";
  }

  void choose_channels() {
    place_bones(skeleton_.rest_pose);
    for (int node = 0; node < std::ssize(skeleton_.nodes); ++node) {
      bones_.push_back({.offset = parent_from_bone_[node].translation(),
                        .end_site = may_be_end_site(node),
                        .slides = skeleton_.nodes[node].parent < 0});
    }
    for (const double time_s : times_s_) {
      place_frame(time_s);
      for (std::size_t node = 0; node < bones_.size(); ++node) {
        BvhBone& bone = bones_[node];
        const Eigen::Affine3d& local = parent_from_bone_[node];
        bone.slides |= (local.translation() - bone.offset).norm() > 1e-7 * skeleton_.size;
        bone.end_site &= !bone.slides && local.linear().isIdentity(1e-7);
      }
    }
  }

  void indent() {
    constexpr std::size_t kDeepest = 64;  // Or a long chain would be mostly tabs.
    text_.append(std::min(depth_, kDeepest), '\t');
  }

  void open_block(std::string_view heading, const Eigen::Vector3d& offset) {
    indent();
    print("{}\n", heading);
    indent();
    print("{{\n");
    ++depth_;
    indent();
    print("OFFSET {0:.{3}f} {1:.{3}f} {2:.{3}f}\n", offset.x(), offset.y(), offset.z(), decimals_);
  }

  void close_block() {
    --depth_;
    indent();
    print("}}\n");
  }

  void open_joint(const std::string& name, const BvhBone& bone) {
    open_block((depth_ == 0 ? "ROOT " : "JOINT ") + name, bone.offset);
    indent();
    print("CHANNELS {}", bone.slides ? "6 Xposition Yposition Zposition" : "3");
    for (const int axis : order_) print(" {}rotation", "XYZ"[axis]);
    print("\n");
  }

  std::string joint_name(const std::string& name) {
    std::string fit(trim(name));
    std::ranges::replace(fit, '{', '_');
    std::ranges::replace(fit, '}', '_');
    if (fit == name) return name;
    job_.warn_of("names with braces or outer spaces are changed", name);
    return names_.take(fit.empty() ? "_" : fit);
  }

  void write_hierarchy() {
    print("HIERARCHY\n");
    for (const SkeletonNode& node : skeleton_.nodes) names_.reserve(node.name);
    if (extra_root_) open_joint(names_.take("root"), {Eigen::Vector3d::Zero(), false, true});
    for (int index = 0; index < std::ssize(bones_); ++index) {
      const SkeletonNode& node = skeleton_.nodes[index];
      if (bones_[index].end_site) {
        open_block("End Site", bones_[index].offset);
      } else {
        open_joint(joint_name(node.name), bones_[index]);
        if (node.subtree_end == index + 1) {
          open_block("End Site", Eigen::Vector3d::Zero());
          close_block();
        }
      }
      for (int done = index; done >= 0 && skeleton_.nodes[done].subtree_end == index + 1;
           done = skeleton_.nodes[done].parent) {
        close_block();
      }
    }
    if (extra_root_) close_block();
  }

  void write_frame(double time_s) {
    place_frame(time_s);
    if (extra_root_) print("0 0 0 0 0 0 ");
    for (std::size_t node = 0; node < bones_.size(); ++node) {
      BvhBone& bone = bones_[node];
      if (bone.end_site) continue;
      const Eigen::Affine3d& local = parent_from_bone_[node];
      for (int axis = 0; bone.slides && axis < 3; ++axis) {
        print("{:.{}f} ", local.translation()[axis], decimals_);
      }
      bone.angles_rad = euler_angles_rad(local.linear(), order_, bone.angles_rad);
      for (const double angle_rad : bone.angles_rad) {
        print("{:.6f} ", angle_rad * 180 / std::numbers::pi);
      }
    }
    text_.back() = '\n';
  }

  void warn_of_losses() {
    if (scaled_) job_.warn("BVH holds no scale, shear or mirror; nodes keep their places without");
    const auto& nodes = skeleton_.nodes;
    if (std::ranges::any_of(nodes, [](const auto& node) { return !node.source->shapes.empty(); })) {
      job_.warn("BVH holds no shapes, materials or skins");
    }
    if (std::ranges::any_of(skeleton_.joints, is_constrained)) {
      job_.warn("BVH holds no joint axes, limits or mimics; every node turns freely");
    }
    for (const SkeletonLoop& loop : skeleton_.loops) {
      job_.warn_of("BVH holds no closed loops, so only baked clips keep these closed", loop.name);
    }
    for (int node = 0; node < std::ssize(nodes); ++node) {
      if (!morph_weights(skeleton_, job_.pose, node).empty()) {
        job_.warn_of("BVH holds no morph weights", nodes[node].name);
      }
    }
  }

  ExportJob& job_;
  const Skeleton& skeleton_;
  const AxisOrder order_;
  const SkeletonClip* clip_;
  const bool extra_root_;
  const int decimals_;  // Of lengths.

  double frame_time_s_ = 0;
  std::vector<double> times_s_;
  std::vector<BvhBone> bones_;  // For each node.
  UniqueNames names_;
  bool scaled_ = false;

  Pose pose_ = skeleton_.rest_pose;
  std::vector<Eigen::Affine3d> world_from_bone_;
  std::vector<Eigen::Affine3d> parent_from_bone_;
  std::size_t depth_ = 0;
  std::string text_;
};

}  // namespace

std::string write_bvh(ExportJob& job) { return BvhWriter(job).write(); }

}  // namespace rigcast::formats
