#include <optional>
#include <utility>
#include <vector>

#include "common/formats/edit_files.h"
#include "common/wire/geometry.h"
#include "common/wire/mesh/deformation.h"
#include "common/wire/pose.h"
#include "common/wire/rig.h"
#include "common/wire/start_pose.h"
#include "server/api/handlers/handlers.h"
#include "server/api/importing.h"
#include "server/api/paging.h"
#include "server/logs/logs.h"
#include "server/operations/overlaps.h"
#include "server/operations/reopening.h"
#include "server/operations/rigs.h"

namespace rigcast::api {
namespace {

template <class Response>
void answer_with_rig(const state::Receipt& receipt, Response& response) {
  response.ParseFromString(receipt.reply());
  *response.mutable_rig() = receipt.rig();
}

std::string name_to_load(const v1::LoadRigRequest& request) {
  if (request.source_case() == v1::LoadRigRequest::SOURCE_NOT_SET) {
    refuse("give a file or a description to load");
  }
  if (request.has_description() && request.has_examples()) {
    refuse("in a description, examples go in the shape that they are for");
  }
  if (!request.rig().empty()) return request.rig();
  if (request.has_description()) refuse("a description has no name of its own; give one as 'rig'");
  return default_name(request.file());
}

bool is_damaged(state::Registry& registry, const std::string& rig) {
  try {
    (void)registry.find(rig);
    return false;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
    return true;
  }
}

std::vector<Edit> read_edits(const v1::EditRigRequest& request) {
  if (static_cast<std::size_t>(request.edits_size()) > state::kMaxEdits) {
    refuse("a list may hold {} edits, not {}", state::kMaxEdits, request.edits_size());
  }
  std::vector<Edit> edits;
  for (const v1::Edit& edit : request.edits()) {
    try {
      edits.push_back(wire::read(edit));
    } catch (const Error& error) {
      fail(error.code(), "rig '{}': edit {}: {}", request.rig(), edits.size() + 1, error.what());
    }
  }
  return edits;
}

v1::NodeInfo node_info(const Skeleton& skeleton, std::size_t index) {
  const SkeletonNode& node = skeleton.nodes[index];
  v1::NodeInfo info;
  info.set_name(node.name);
  if (node.parent >= 0) info.set_parent(skeleton.nodes[node.parent].name);
  wire::write(skeleton.parent_from_joint[index], *info.mutable_transform());
  info.set_part(node.source->part);
  info.set_material(node.source->material);
  info.set_shape_count(node.source->shapes.size());
  info.set_mass(node.source->mass_kg);
  info.set_keep_materials(node.source->keeps_materials);
  if (node.joint >= 0) {
    const SkeletonJoint& joint = skeleton.joints[node.joint];
    wire::write(joint, *info.mutable_joint());
    v1::JointLayout& layout = *info.mutable_layout();
    layout.set_joint(joint.name);
    layout.set_kind(wire::to_wire(joint.kind));
    layout.set_offset(joint.offset);
    layout.set_width(joint.width);
  }
  return info;
}

void write_loop(const Skeleton& skeleton, const SkeletonLoop& loop, v1::Loop& out) {
  wire::write(*loop.source, out);
  out.set_name(loop.name);
  out.set_node(skeleton.nodes[loop.node].name);
  if (loop.other_node >= 0) out.set_other_node(skeleton.nodes[loop.other_node].name);
}

}  // namespace

void load_rig(const Call& call, const v1::LoadRigRequest& request, v1::LoadRigResponse& response) {
  state::Registry& registry = call.registry();
  const state::Command command = state::command_of(request, name_to_load(request), call.user());
  if (const auto earlier = state::check_load(registry, command, request.replace())) {
    return answer_with_rig(*earlier, response);
  }
  importer::Result imported = run_import(
      registry.assets(), call, request.files(), request.options(),
      [&](const auto& upload, const auto& options) {
        if (request.has_examples()) {
          return importer::import_deformable(upload, request.file(), wire::read(request.examples()),
                                             options);
        }
        if (request.has_file()) return importer::import_rig(upload, request.file(), options);
        return importer::import_fragment(upload, wire::read(request.description()), {}, options);
      });
  if (!imported.needed.empty()) return write_needed(imported, *response.mutable_needed_files());

  state::NamedPoses named_poses;
  if (request.has_description()) imported.start_pose = wire::start_pose_of(request.description());
  const auto structure = in_context("rig", command.rig, [&] {
    if (request.floating()) add_floating_base(imported.rig);
    named_poses = apply_srdf_files(registry.assets(), request.srdf(), imported);
    return registry.structures().add(std::move(imported.rig), std::move(imported.blobs));
  });
  response.mutable_warnings()->Assign(imported.warnings.begin(), imported.warnings.end());
  if (const auto warning =
          in_context("rig", command.rig, [&] { return state::warning_of_overlaps(structure); })) {
    response.add_warnings(*warning);
  }
  if (request.replace() && is_damaged(registry, command.rig)) {
    response.add_warnings(
        "the rig of that name was damaged, so its pose, clips and history are gone");
  } else if (request.keep_work() && request.replace() && registry.exists(command.rig)) {
    return answer_with_rig(state::reopen_rig(registry, command, structure, response), response);
  }
  answer_with_rig(state::load_rig(registry, command, structure, request.replace(),
                                  response.SerializeAsString(), imported.start_pose, named_poses),
                  response);
  logs::info("rig loaded", {{"rig", command.rig}, {"user", command.user}});
}

void list_rigs(const Call& call, const v1::ListRigsRequest& request,
               v1::ListRigsResponse& response) {
  std::vector<v1::RigInfo> rigs = call.registry().list();
  std::erase_if(rigs, [&](const auto& rig) { return !call.caller().limits.covers(rig.name()); });
  fill_page_by_name(request, response, rigs, *response.mutable_rigs());
}

void describe_rig(const Call& /*call*/, const state::Snapshot& now,
                  const v1::DescribeRigRequest& request, v1::DescribeRigResponse& response) {
  *response.mutable_rig() = state::describe(now);
  if (request.page_token().empty()) {
    for (const SkeletonLoop& loop : now.skeleton().loops) {
      write_loop(now.skeleton(), loop, *response.add_loops());
    }
  }
  fill_page(request, response, now.stored.structure->hash, now.skeleton().nodes.size(),
            [&](std::size_t index, Page& page) {
              v1::NodeInfo info = node_info(now.skeleton(), index);
              if (!page.admit(info.ByteSizeLong())) return false;
              *response.add_nodes() = std::move(info);
              return true;
            });
}

void edit_rig(const Call& call, const v1::EditRigRequest& request, v1::EditRigResponse& response) {
  state::Registry& registry = call.registry();
  const state::Command command = state::command_of(request, call.user());
  if (const auto earlier = registry.archive().recall(command, v1::CHANGE_KIND_EDIT)) {
    return answer_with_rig(*earlier, response);
  }
  std::vector<Edit> edits = read_edits(request);
  importer::Result imported;
  if (std::optional<Rig> fragment = formats::files_named_by(edits)) {
    const auto host = registry.snapshot(request.rig());
    imported = run_import(registry.assets(), call, request.files(), request.options(),
                          [&](const auto& upload, const auto& options) {
                            return importer::import_fragment(upload, *fragment,
                                                             *host->skeleton().rig, options);
                          });
    if (!imported.needed.empty()) return write_needed(imported, *response.mutable_needed_files());
    response.mutable_warnings()->Assign(imported.warnings.begin(), imported.warnings.end());
    edits = formats::with_files(std::move(edits), std::move(imported.rig));
  }
  answer_with_rig(state::edit_rig(registry, command, edits, std::move(imported.blobs),
                                  response.SerializeAsString()),
                  response);
}

void delete_rig(const Call& call, const v1::DeleteRigRequest& request,
                v1::DeleteRigResponse& response) {
  const state::Command command = state::command_of(request, call.user());
  response.set_revision(state::delete_rig(call.registry(), command).rig().revision());
  logs::info("rig deleted", {{"rig", request.rig()}, {"user", call.user()}});
}

}  // namespace rigcast::api
