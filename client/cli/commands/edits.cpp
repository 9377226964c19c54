#include "client/cli/commands/edits.h"

#include <filesystem>

#include "client/cli/flags/files.h"
#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "client/xacro/xacro.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

int send_edits(Invocation& in, v1::EditRigRequest request, const std::filesystem::path& folder,
               const client::FileOptions& options, std::string_view what) {
  const auto reply = client::edit_rig(in.client(), std::move(request), folder, options);
  print_warnings(reply.warnings());
  return report_change(in, reply, what, reply.rig().revision());
}

int run_edit(Invocation& in) {
  const std::string file = in.text("FILE");
  v1::EditRigRequest written;
  parse_text_format(read_text_file(file), file == "-" ? "standard input" : file, written);
  auto request = in.request<v1::EditRigRequest>();
  request.mutable_edits()->Swap(written.mutable_edits());
  if (request.edits().empty() || written.ByteSizeLong() != 0) {
    refuse("'{}' must hold one or more 'edits {{ ... }}' and nothing else", file);
  }
  const std::string what = "applied " + plural(request.edits_size(), "edit");
  return send_edits(in, std::move(request), std::filesystem::path(file).parent_path(),
                    file_options(in), what);
}

int run_material_set(Invocation& in) {
  v1::Edit edit;
  v1::Material& material = *edit.mutable_set_material();
  material.set_name(in.text("NAME"));
  if (in.has("--color")) *material.mutable_color() = parse_color(in.text("--color"), "--color");
  if (in.has("--texture")) material.mutable_texture()->set_file(in.text("--texture"));
  if (in.has("--metallic")) material.set_metallic(in.number("--metallic"));
  if (in.has("--roughness")) material.set_roughness(in.number("--roughness"));
  return apply_edit(in, edit, fmt::format("set material '{}'", material.name()));
}

int run_material_remove(Invocation& in) {
  v1::Edit edit;
  edit.set_remove_material(in.text("NAME"));
  return apply_edit(in, edit, fmt::format("removed material '{}'", in.text("NAME")));
}

int run_part_set(Invocation& in) {
  auto request = in.request<v1::EditRigRequest>();
  v1::Part& part = *request.add_edits()->mutable_set_part();
  part.set_name(in.text("NAME"));
  part.set_file(in.text("FILE"));
  const auto options = client::with_xacro(file_options(in), in.text("FILE"), in.texts("ARG"));
  return send_edits(in, std::move(request), ".", options,
                    fmt::format("set part '{}'", in.text("NAME")));
}

int run_part_remove(Invocation& in) {
  v1::Edit edit;
  edit.set_remove_part(in.text("NAME"));
  return apply_edit(in, edit, fmt::format("removed part '{}'", in.text("NAME")));
}

Commands material_and_part_commands() {
  const Parameters named = rig_parameter() + Parameters{{"NAME", "Its name"}};
  return {
      {"material", "Set and remove materials", {}, {"material set arm red --color 0.8,0.1,0.1"}},
      {"material set",
       "Add a material, or replace the one of that name",
       named +
           Parameters{{"--color R,G,B[,A]", "sRGB, from 0 to 1. Default: white"},
                      {"--texture FILE", "An image"},
                      {"--metallic M", "From 0 to 1. Default: 0"},
                      {"--roughness R", "From 0 (polished) to 1 (matt). Default: 0.6"}} +
           file_parameters() + change_parameters(),
       {"material set arm red --color 0.8,0.1,0.1", "node change arm tool --material red"},
       run_material_set},
      {"material remove",
       "Remove a material that nothing uses",
       named + change_parameters(),
       {"material remove arm red"},
       run_material_remove},
      {"part", "Set and remove parts, which nodes instance", {}, {"part set cell arm arm.rig"}},
      {"part set",
       "Add a model file as a part, or replace the part of that name",
       named +
           Parameters{{"FILE", "Any model file"}, {"[ARG...]", "name:=value, for a .xacro file"}} +
           import_parameters() + change_parameters(),
       {"part set cell robot panda.urdf", "node add cell left --part robot --translation 0,1,0"},
       run_part_set},
      {"part remove",
       "Remove a part that nothing instances",
       named + change_parameters(),
       {"part remove cell robot"},
       run_part_remove},
  };
}

}  // namespace

Parameters edit_parameters() {
  return Parameters{{"--in-part PART", "Edit this part, for all its instances, by its own names"}} +
         change_parameters();
}

int apply_edit(Invocation& in, v1::Edit edit, std::string_view what) {
  auto request = in.request<v1::EditRigRequest>();
  edit.set_part(in.text("--in-part"));
  *request.add_edits() = std::move(edit);
  return send_edits(in, std::move(request), ".", file_options(in), what);
}

v1::Range parse_range(std::string_view text, std::string_view what, double unit) {
  const auto comma = text.find(',');
  if (comma == std::string_view::npos) refuse("{} takes LOWER,UPPER, not '{}'", what, text);
  const std::string_view lower = trim(text.substr(0, comma));
  const std::string_view upper = trim(text.substr(comma + 1));
  v1::Range range;
  if (!lower.empty()) range.set_lower(parse_number(lower, what) * unit);
  if (!upper.empty()) range.set_upper(parse_number(upper, what) * unit);
  return range;
}

Commands edit_commands() {
  Commands commands = material_and_part_commands();
  commands.push_back(
      {"edit",
       "Apply a list of edits, wholly or not at all",
       rig_parameter() +
           Parameters{
               {"FILE", "'edits { ... }' in the syntax of .rig files; - is standard input"}} +
           import_parameters() + change_parameters(),
       {"edit arm changes.txt", "edit arm - <<< 'edits { remove_node { node: \"tool\" } }'"},
       run_edit});
  return commands;
}

}  // namespace rigcast::cli
