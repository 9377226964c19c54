#include <fmt/ranges.h>

#include <algorithm>

#include "client/cli/command.h"
#include "client/cli/flags/mesh_flags.h"
#include "client/cli/output/obj_text.h"
#include "client/cli/output/output.h"
#include "client/transfer.h"
#include "common/base/error.h"
#include "common/files/locate.h"
#include "common/files/staged_files.h"

namespace rigcast::cli {
namespace {

template <class Request>
Request mesh_request(const Invocation& in) {
  auto request = in.request<Request>();
  request.set_node(in.text("--node"));
  return request;
}

v1::ListMeshesResponse fetch_meshes(Invocation& in) {
  return in.client().call_paged<v1::ListMeshesResponse>(in.request<v1::ListMeshesRequest>());
}

v1::MeshInfo chosen_mesh(Invocation& in) {
  const v1::ListMeshesResponse list = fetch_meshes(in);
  const std::string node = in.text("--node");
  if (node.empty() && list.meshes_size() == 1) return list.meshes(0);
  const auto found = std::ranges::find(list.meshes(), node, &v1::MeshInfo::node);
  if (found != list.meshes().end()) return *found;
  // The server says best what is wrong.
  return in.client().call<v1::GetMeshResponse>(mesh_request<v1::GetMeshRequest>(in)).mesh();
}

void print_deformation(const v1::MeshInfo& mesh, const v1::MeshDeformation& deformation) {
  Table weights({"EXAMPLE", "WEIGHT"});
  for (int i = 0; i < std::min(mesh.examples_size(), deformation.weights_size()); ++i) {
    weights.add({mesh.examples(i), show(deformation.weights(i))});
  }
  print_line("");
  weights.print();
  if (deformation.handles().empty()) return;
  Table handles({"HANDLE", "VERTICES", "POSITION", "ROTATION"});
  for (const v1::MeshHandle& handle : deformation.handles()) {
    handles.add({handle.name(), show_vertices(handle), show(handle.position()),
                 handle.has_rotation() ? show(handle.rotation()) : "free"});
  }
  print_line("");
  handles.print();
}

void print_mesh_answer(const v1::MeshInfo& mesh, const v1::MeshAnswer& answer) {
  print_line(fmt::format("residual {:.3g}{} ({}, {:.3g} ms)", answer.residual(),
                         answer.converged() ? "" : ", still falling",
                         plural(answer.iterations(), "iteration"), 1e3 * answer.seconds()));
  print_deformation(mesh, answer.deformation());
}

void write_out_file(Invocation& in, const v1::MeshInfo& mesh,
                    const google::protobuf::RepeatedField<float>& vertices) {
  if (!in.has("--out")) return;
  v1::Mesh asset;
  if (std::cmp_not_equal(vertices.size(), 3 * mesh.vertex_count()) ||
      !asset.ParseFromString(client::download_asset(in.client(), mesh.hash()))) {
    fail(ErrorCode::kAborted, "the mesh was replaced meanwhile; try again");
  }
  files::StagedFiles file;
  file.add(in.text("--out"), obj_text(asset, {vertices.data(), vertices.data() + vertices.size()}));
  file.commit();
  if (!in.json()) print_line(fmt::format("wrote {}", in.text("--out")));
}

int show_present_mesh(Invocation& in) {
  const auto reply = in.client().call<v1::GetMeshResponse>(mesh_request<v1::GetMeshRequest>(in));
  write_out_file(in, reply.mesh(), reply.vertices());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  print_line(fmt::format("{}: {} vertices, {}, revision {}", reply.mesh().node(),
                         reply.mesh().vertex_count(),
                         plural(reply.mesh().triangle_count(), "triangle"), reply.revision()));
  print_deformation(reply.mesh(), reply.deformation());
  return 0;
}

int solve_mesh_only(Invocation& in, const v1::MeshInfo& mesh) {
  auto request = in.request<v1::SolveMeshRequest>();
  *request.mutable_problem() = read_mesh_problem(in, mesh);
  const auto reply = in.client().call<v1::SolveMeshResponse>(request);
  write_out_file(in, mesh, reply.vertices());
  if (in.json()) {
    print_json(reply);
  } else {
    print_mesh_answer(mesh, reply.answer());
  }
  return 0;
}

int solve_and_apply_mesh(Invocation& in, const v1::MeshInfo& mesh) {
  auto request = in.request<v1::ApplyMeshRequest>();
  *request.mutable_problem() = read_mesh_problem(in, mesh);
  request.set_with_vertices(in.has("--out"));
  const auto reply = in.client().call<v1::ApplyMeshResponse>(request);
  write_out_file(in, mesh, reply.vertices());
  if (!in.json()) {
    print_mesh_answer(mesh, reply.answer());
    print_line("");
  }
  return report_change(in, reply, "applied", reply.revision());
}

int run_deform(Invocation& in) {
  if (in.has("--reset")) {
    in.exclude("--reset", {"--handle", "--weight", "--keep", "--release", "--local", "--out"});
    const auto reply =
        in.client().call<v1::ResetMeshResponse>(mesh_request<v1::ResetMeshRequest>(in));
    return report_change(in, reply, "the mesh is at rest", reply.revision());
  }
  in.need("--expected-revision", "--apply");
  in.need("--request-id", "--apply");
  if (in.has("--out")) {
    if (files::extension_of(in.text("--out")) != ".obj") {
      refuse("--out writes an .obj file; for others use --apply, then 'rigcast export'");
    }
    files::require_writable(in.text("--out"));
  }
  if (!in.has("--handle") && !in.has("--weight") && !in.has("--keep") && !in.has("--release")) {
    if (in.has("--apply") || in.has("--local")) refuse("give at least one --handle or --weight");
    return show_present_mesh(in);
  }
  const v1::MeshInfo mesh = chosen_mesh(in);
  return in.has("--apply") ? solve_and_apply_mesh(in, mesh) : solve_mesh_only(in, mesh);
}

int run_meshes(Invocation& in) {
  const v1::ListMeshesResponse reply = fetch_meshes(in);
  if (in.json()) {
    print_json(reply);
  } else if (reply.meshes().empty()) {
    print_note("the rig has no deformable mesh; load one with 'rigcast load FILE --example FILE'");
  } else {
    Table table({"NODE", "VERTICES", "TRIANGLES", "EXAMPLES"});
    for (const v1::MeshInfo& mesh : reply.meshes()) {
      table.add({mesh.node(), fmt::to_string(mesh.vertex_count()),
                 fmt::to_string(mesh.triangle_count()),
                 fmt::to_string(fmt::join(mesh.examples(), ", "))});
    }
    table.print();
  }
  return 0;
}

}  // namespace

Commands mesh_commands() {
  return {
      {"meshes",
       "List a rig's deformable meshes and their examples",
       rig_parameter(),
       {"meshes tentacle"},
       run_meshes},
      {"deform",
       "Pose a deformable mesh by handles or weights; with neither, show it as it is",
       rig_parameter() + Parameters{{"--node NODE", "Default: the rig's only deformable mesh"}} +
           mesh_problem_parameters() +
           Parameters{{"--out FILE", "Write the shape as an .obj, its vertices in the same order"},
                      {"--apply", "Make it the mesh's shape, and leave the handles on the mesh"},
                      {"--reset", "Return the mesh to its rest shape, without handles"}} +
           change_parameters(),
       {"deform bar --handle 0=0,0,0 --handle 203=0.6,0.6,0 --out bent.obj",
        "deform tentacle --handle tip=0.3,0.45,0.1 --apply",
        "deform tentacle --weight curl=0.5 --weight wave=0.5 --apply"},
       run_deform}};
}

}  // namespace rigcast::cli
