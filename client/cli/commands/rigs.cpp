#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/flags/files.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/mesh_flags.h"
#include "client/cli/output/output.h"
#include "client/transfer.h"
#include "client/xacro/xacro.h"
#include "common/base/text.h"
#include "common/files/examples.h"
#include "common/files/locate.h"

namespace rigcast::cli {
namespace {

int run_load(Invocation& in) {
  auto request = in.request<v1::LoadRigRequest>();
  request.set_rig(in.text("--name"));
  request.set_floating(in.has("--floating"));
  request.set_replace(in.has("--replace") || in.has("--keep-work"));
  request.set_keep_work(in.has("--keep-work"));
  if (const auto examples = read_examples(in)) *request.mutable_examples() = *examples;
  for (const std::string& file : in.texts("--srdf")) {
    v1::SourceFile& srdf = *request.add_srdf();
    srdf.set_name(printable(std::filesystem::path(file).filename().string()));
    srdf.set_content(files::read_model(file));
  }
  const std::filesystem::path model = files::or_installed_example(in.text("FILE"));
  std::vector<std::string> xacro_arguments = in.texts("ARG");
  std::erase_if(xacro_arguments, [](const std::string& word) {
    return word.find(":=") == std::string::npos;  // An example, which has been taken above.
  });
  const client::FileOptions options = client::with_xacro(file_options(in), model, xacro_arguments);
  const auto reply =
      model == "-" ? client::load_rig_text(in.client(), read_text_file("-"), request, ".", options)
                   : client::load_rig(in.client(), model, request, options);
  print_warnings(reply.warnings());
  const v1::RigInfo& rig = reply.rig();
  return report_change(
      in, reply,
      fmt::format("loaded '{}': {}, {}, {}", rig.name(), plural(rig.node_count(), "node"),
                  plural(rig.joint_count(), "joint"), plural(rig.clip_count(), "clip")),
      rig.revision());
}

int run_list(Invocation& in) {
  const auto reply = in.client().call_paged<v1::ListRigsResponse>(v1::ListRigsRequest());
  if (in.json()) {
    print_json(reply);
  } else if (reply.rigs().empty()) {
    print_note("the server has no rigs; load one with 'rigcast load FILE'");
  } else {
    Table table({"RIG", "NODES", "JOINTS", "DOF", "CLIPS", "SIZE", "REVISION"});
    for (const v1::RigInfo& rig : reply.rigs()) {
      if (!rig.damage().empty()) {
        table.add({rig.name(), "damaged", "", "", "", "", fmt::to_string(rig.revision())});
        print_note(fmt::format("rig '{}' cannot be read: {}", rig.name(), rig.damage()));
        continue;
      }
      table.add({rig.name(), fmt::to_string(rig.node_count()), fmt::to_string(rig.joint_count()),
                 fmt::to_string(rig.dof_count()), fmt::to_string(rig.clip_count()),
                 fmt::format("{:.3g}", rig.size()), fmt::to_string(rig.revision())});
    }
    table.print();
  }
  return 0;
}

int run_delete(Invocation& in) {
  const auto reply = in.client().call<v1::DeleteRigResponse>(in.request<v1::DeleteRigRequest>());
  return report_change(in, reply, fmt::format("deleted '{}'", in.rig()), reply.revision());
}

}  // namespace

Commands rig_commands() {
  return {
      {"load",
       "Load a model, with the meshes and textures that it names",
       Parameters{
           {"FILE",
            "A .urdf, .xacro, MJCF (.xml, .mjcf), .gltf, .glb, .vrm, .fbx, .bvh, .rig or mesh "
            "file; - is a URDF on standard input"},
           {"[ARG...]",
            "name:=value for xacro, or more files for the --example before them, as in --example "
            "poses/*.obj"},
           {"--name NAME", "Default: the file's name without its extension"},
           {"--srdf FILE...", "Take excluded pairs and named poses from this SRDF"},
           {"--floating", "Put a free joint named floating_base above the root"},
           {"--replace", "Replace a rig of that name; surviving joints keep their values"},
           {"--keep-work", "The same, but keep its clips; an unchanged file changes nothing"}} +
           example_parameters() + import_parameters() + change_parameters(),
       {"load examples/arm.rig", "load panda.urdf --package-path ~/ros/src --replace",
        "load ur.urdf.xacro name:=ur ur_type:=ur5e", "load panda.urdf --srdf panda.srdf",
        "load rest.obj --name bar --example bent.obj", "load Fox.glb --example-clip Walk"},
       run_load},
      {"list", "List the server's rigs", {}, {"list", "list --json"}, run_list},
      {"delete",
       "Delete a rig, with its history",
       rig_parameter() + change_parameters(),
       {"delete arm"},
       run_delete},
  };
}

}  // namespace rigcast::cli
