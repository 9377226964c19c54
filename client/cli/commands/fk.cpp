#include <fmt/format.h>

#include <span>

#include "client/cli/command.h"
#include "client/cli/commands/batches.h"
#include "client/cli/flags/csv_table.h"
#include "client/cli/flags/input.h"
#include "client/cli/flags/moment.h"
#include "client/cli/joints.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/kinematics_service.pb.h"

namespace rigcast::cli {
namespace {

void print_matrix(const std::string& node, const v1::Frame& frame) {
  print_line("");
  Table table({node + " MATRIX"});
  for (int row = 0; row < 4; ++row) {
    table.add({"", show(frame.matrix(row)), show(frame.matrix(row + 4)),
               show(frame.matrix(row + 8)), show(frame.matrix(row + 12))});
  }
  table.print();
}

void print_jacobian(const std::string& node, const v1::Jacobian& jacobian) {
  print_line("");
  Table table({node + " JACOBIAN", "VX", "VY", "VZ", "WX", "WY", "WZ"});
  for (int column = 0; column < jacobian.joints_size(); ++column) {
    Table::Row row = {jacobian.joints(column)};
    for (int i = 0; i < 6; ++i) row.push_back(show(jacobian.values(6 * column + i)));
    table.add(std::move(row));
  }
  table.print();
}

void print_frames(Invocation& in, const v1::ComputeFkResponse& reply) {
  std::vector<std::string> nodes = in.texts("NODE");
  if (nodes.empty()) {
    const RigLayout rig(in);
    for (const v1::NodeInfo& node : rig.description().nodes()) {
      if (reply.frames().contains(node.name())) nodes.push_back(node.name());
    }
  }
  Table table({"NODE", "POSITION", "ROTATION (X,Y,Z,W)", "RPY"});
  for (const std::string& node : nodes) {
    const v1::Frame& frame = reply.frames().at(node);
    table.add({node, show(frame.position()), show(frame.rotation()),
               show_rpy(frame.rotation(), in.angle_unit_rad())});
  }
  table.print();
  if (reply.has_center_of_mass()) {
    print_line("");
    print_line(
        fmt::format("centre of mass {} ({} kg)", show(reply.center_of_mass()), show(reply.mass())));
  }
  for (const std::string& node : nodes) {
    const v1::Frame& frame = reply.frames().at(node);
    if (!frame.matrix().empty()) print_matrix(node, frame);
    if (frame.has_jacobian()) print_jacobian(node, frame.jacobian());
  }
}

int run_fk(Invocation& in) {
  in.exclude("--csv", {"--clip", "--time", "--set", "--point", "--relative-to", "--matrix",
                       "--jacobian", "--center-of-mass"});
  if (in.has("--csv")) return run_fk_batch(in);

  auto request = request_for_moment<v1::ComputeFkRequest>(in);
  for (const std::string& node : in.texts("NODE")) request.add_nodes(node);
  if (in.has("--point")) *request.mutable_point() = parse_vector(in.text("--point"), "--point");
  request.set_relative_to(in.text("--relative-to"));
  request.set_with_matrix(in.has("--matrix"));
  request.set_with_jacobian(in.has("--jacobian"));
  request.set_with_center_of_mass(in.has("--center-of-mass"));
  const auto reply = in.client().call_paged<v1::ComputeFkResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    print_frames(in, reply);
  }
  return 0;
}

int run_vertices(Invocation& in) {
  auto request = request_for_moment<v1::ComputeVerticesRequest>(in);
  request.set_node(in.text("NODE"));
  if (in.has("--shape")) request.set_shape(parse_small_count(in.text("--shape"), "--shape"));
  if (in.has("--primitive")) {
    request.set_primitive(parse_small_count(in.text("--primitive"), "--primitive"));
  }
  const auto reply = in.client().call_paged<v1::ComputeVerticesResponse>(request);
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  print_line("x,y,z");
  print_csv_numbers(std::span(reply.positions().data(), reply.positions_size()), 3);
  if (reply.primitive_count() > 1 && !in.has("--primitive")) {
    print_note(fmt::format("that was the first of the {} primitives of '{}'; see --primitive",
                           reply.primitive_count(), reply.node()));
  }
  return 0;
}

}  // namespace

Commands fk_commands() {
  return {
      {"fk",
       "Print where nodes are",
       rig_parameter() + Parameters{{"[NODE...]", "Default: all"}} + moment_parameters() +
           Parameters{{"--point X,Y,Z", "A point in each node's coordinates. Default: its origin"},
                      {"--relative-to NODE", "Answer in this node's coordinates"},
                      {"--matrix", "Add the 4x4 transform"},
                      {"--jacobian", "Add the Jacobian, for each radian or unit of length"},
                      {"--center-of-mass", "Add the whole rig's centre of mass"},
                      {"--csv FILE", "Answer for each row of joint values; - is standard input"}},
       {"fk arm tool --set elbow=45 --degrees", "fk fox b_Head_05 --clip Walk --time 0.5",
        "fk arm tool --csv poses.csv > frames.csv"},
       run_fk},
      {"vertices",
       "Print a mesh's vertices in the world, morphed and skinned, as CSV",
       rig_parameter() +
           Parameters{{"[NODE]", "Default: the first with a skin, else the first with a mesh"},
                      {"--shape N", "Which of its shapes, from 0. Default: the first mesh"},
                      {"--primitive N", "Which of the mesh's primitives, from 0"}} +
           moment_parameters(),
       {"vertices fox --clip Walk --time 0.5"},
       run_vertices},
  };
}

}  // namespace rigcast::cli
