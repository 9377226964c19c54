#include "common/formats/urdf/write/write.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/text.h"
#include "common/formats/urdf/write/links.h"
#include "common/formats/urdf/write/shapes.h"

namespace rigcast::formats {
namespace urdf_export {
namespace {

void warn_of_losses(ExportJob& job) {
  const Skeleton& skeleton = job.skeleton;
  for (const SkeletonClip* clip : job.clips()) job.warn_of("clips are left out", clip->name);
  for (const SkeletonLoop& loop : skeleton.loops) {
    job.warn_of("closed loops are left open, and their joints move freely", loop.name);
  }
  for (const auto& [node, other] : skeleton.exclusions) {
    job.warn_of("excluded pairs are left out, and belong in an SRDF",
                fmt::format("{} with {}", skeleton.nodes[node].name, skeleton.nodes[other].name));
  }
  for (const BoneCorrection& bone : skeleton.rig->bones) {
    job.warn_of("corrections of the bone map are left out", bone.role);
  }
  for (const SkeletonJoint& joint : skeleton.joints) {
    if (joint.passive) job.warn_of("passive joints become ordinary ones", joint.name);
  }
  for (const SkeletonNode& node : skeleton.nodes) {
    if (node.source->mass_kg > 0) {
      job.warn_of("a rig has no inertia tensors, so those of these links are 0", node.name);
    }
    if (!node.source->extras.empty()) job.warn_of("glTF extras are left out", node.name);
  }
}

// A comment cannot hold two hyphens together.
std::string as_comment(std::string_view text) {
  std::string comment;
  while (!text.empty()) comment.append(" ").append(printable(take_line(text))).append("\n");
  for (std::size_t i = 1; i < comment.size(); ++i) {
    if (comment[i] == '-' && comment[i - 1] == '-') comment[i] = ' ';
  }
  if (!comment.empty()) comment.back() = ' ';
  return comment;
}

}  // namespace
}  // namespace urdf_export

std::string write_urdf(ExportJob& job) {
  urdf_export::LinkTree tree = urdf_export::make_links(job);
  urdf_export::add_shapes(job, tree);
  urdf_export::warn_of_losses(job);
  return urdf_export::print_robot(tree.robot, safe_name(job.options.file_stem),
                                  urdf_export::as_comment(job.skeleton.rig->copyright));
}

}  // namespace rigcast::formats
