#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/batch.h"
#include "client/cli/commands/batches.h"
#include "client/cli/commands/edits.h"
#include "client/cli/flags/joint_columns.h"
#include "client/cli/flags/moment.h"
#include "client/cli/flags/shapes.h"
#include "client/cli/output/contacts.h"
#include "common/base/error.h"

namespace rigcast::cli {
namespace {

// A check that had to leave a shape out has not shown the pose to be free.
template <class Reply>
int report_check(const Invocation& in, const Reply& reply, const std::string& colliding,
                 const std::string& more_of_free) {
  print_warnings(reply.warnings());
  if (in.json()) {
    print_json(reply);
  } else if (reply.colliding()) {
    print_line(colliding);
    print_line("");
    print_contacts(reply.contacts());
  } else {
    print_line((reply.incomplete() ? "free as far as it could be checked" : "free") + more_of_free);
  }
  return reply.colliding() || reply.incomplete() ? kExitNotReached : 0;
}

int check_pose(Invocation& in, const v1::Collisions& collisions) {
  auto request = request_for_moment<v1::CheckCollisionsRequest>(in);
  *request.mutable_collisions() = collisions;
  const auto reply = in.client().call<v1::CheckCollisionsResponse>(request);
  const std::string nearest = fmt::format("; nearest are {}, {:.3g} apart",
                                          show_pair(reply.nearest()), reply.nearest().clearance());
  return report_check(in, reply,
                      fmt::format("colliding: {}{}", reply.more_contacts() ? "more than " : "",
                                  plural(reply.contacts_size(), "pair")),
                      reply.has_nearest() ? nearest : "");
}

int check_clip(Invocation& in, const v1::Collisions& collisions) {
  in.need("--set", "--time");
  auto request = in.request<v1::CheckClipRequest>();
  request.set_clip(in.text("--clip"));
  *request.mutable_collisions() = collisions;
  const auto reply = in.client().call<v1::CheckClipResponse>(request);
  return report_check(in, reply, fmt::format("colliding, first at {:.4g} s", reply.time()),
                      ", at its keys and between them");
}

void print_verdicts_csv(const v1::BatchCheckCollisionsResponse& piece, bool with_contacts,
                        bool with_header) {
  if (with_header) {
    print_csv_row(with_contacts
                      ? std::vector<std::string>{"colliding", "node", "other", "depth", "clearance"}
                      : std::vector<std::string>{"colliding"});
  }
  for (int row = 0; row < piece.colliding_size(); ++row) {
    std::vector<std::string> cells{piece.colliding(row) ? "1" : "0"};
    if (with_contacts) {
      const v1::Contact& contact = piece.contacts(row);
      cells.insert(cells.end(),
                   {contact.node(), show_other(contact), fmt::format("{:.6g}", contact.depth()),
                    fmt::format("{:.6g}", contact.clearance())});
    }
    print_csv_row(cells);
  }
}

int check_rows(Invocation& in, const v1::Collisions& collisions) {
  const CsvTable table(in, "--csv");
  const RigLayout rig(in);
  const std::vector<v1::JointLayout> joints = joints_in(table, rig);
  const std::vector<double> values = read_joint_columns(table, joints);
  auto request = in.request<v1::BatchCheckCollisionsRequest>();
  for (const v1::JointLayout& joint : joints) request.add_joint_names(joint.joint());
  request.mutable_values()->Assign(values.begin(), values.end());
  *request.mutable_collisions() = collisions;
  request.set_with_contacts(in.has("--contacts"));

  std::size_t colliding = 0;
  bool incomplete = false;
  bool warned = false;
  {
    PiecePrinter printer(in, table.row_count());
    client::check_collisions_batch(
        in.client(), std::move(request), table.row_count(), [&](const auto& piece) {
          if (!std::exchange(warned, true)) print_warnings(piece.warnings());
          colliding += std::ranges::count(piece.colliding(), true);
          incomplete = incomplete || piece.incomplete();
          printer.print(piece, piece.colliding_size(), [&](bool with_header) {
            print_verdicts_csv(piece, in.has("--contacts"), with_header);
          });
        });
  }
  print_note(fmt::format("colliding: {} of {}", colliding, plural(table.row_count(), "pose")));
  return colliding > 0 || incomplete ? kExitNotReached : 0;
}

int run_collide(Invocation& in) {
  in.exclude("--csv", {"--clip", "--time", "--set"});
  in.need("--contacts", "--csv");
  const v1::Collisions collisions = read_collisions(in).value_or(v1::Collisions());
  if (in.has("--csv")) return check_rows(in, collisions);
  return in.has("--clip") && !in.has("--time") ? check_clip(in, collisions)
                                               : check_pose(in, collisions);
}

int list_exclusions(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListExclusionsResponse>(in.request<v1::ListExclusionsRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"NODE", "OTHER"});
  for (const v1::Exclusion& exclusion : reply.exclusions())
    table.add({exclusion.node(), exclusion.other_node()});
  table.print();
  return 0;
}

int run_exclude(Invocation& in) {
  in.exclude("--overlapping", {"NODE", "--remove", "--in-part"});
  in.need("--now", "--overlapping");
  for (const char* flag : {"--remove", "--in-part"}) in.need(flag, "NODE");
  v1::Edit edit;
  if (in.has("--overlapping")) {
    edit.mutable_exclude_overlapping()->set_in_current_pose(in.has("--now"));
    return apply_edit(in, edit,
                      in.has("--now") ? "excluded the pairs that overlap now"
                                      : "excluded the pairs that overlap at rest");
  }
  if (!in.has("NODE")) return list_exclusions(in);
  if (!in.has("OTHER"))
    refuse("name both nodes of the pair, as in 'rigcast exclude arm wrist gripper'");
  v1::Exclusion& pair =
      in.has("--remove") ? *edit.mutable_include_pair() : *edit.mutable_exclude_pair();
  pair.set_node(in.text("NODE"));
  pair.set_other_node(in.text("OTHER"));
  return apply_edit(in, edit,
                    fmt::format("{} '{}' and '{}'", in.has("--remove") ? "included" : "excluded",
                                pair.node(), pair.other_node()));
}

}  // namespace

Commands collision_commands() {
  return {
      {"collide",
       "Check a pose, a clip or rows of poses for collisions; exits with 3 unless all is free",
       rig_parameter() +
           Parameters{{"--set JOINT=NUMBERS...",
                       "Suppose this value, as for 'rigcast set'; may be repeated"},
                      {"--clip CLIP", "Check this clip, at its keys and between them"},
                      {"--time SECONDS", "With --clip: check just this moment"},
                      {"--csv FILE", "Check each row of joint values; - is standard input"},
                      {"--contacts", "With --csv: add each row's deepest or nearest pair"}} +
           obstacle_parameters(),
       {"collide workcell", "collide arm --set elbow=2.4 --obstacle floor:plane --margin 0.01",
        "collide workcell --clip pick", "collide arm --csv poses.csv --obstacles shelf.json"},
       run_collide},
      {"exclude",
       "Leave a pair of nodes out of collision checks, or list such pairs",
       rig_parameter() +
           Parameters{{"[NODE]", "One of the pair"},
                      {"[OTHER]", "The other"},
                      {"--remove", "Check the pair again"},
                      {"--overlapping", "Exclude every pair that overlaps at rest"},
                      {"--now", "With --overlapping: in the current pose instead"}} +
           edit_parameters(),
       {"exclude arm", "exclude arm wrist left_finger", "exclude robot --overlapping"},
       run_exclude},
  };
}

}  // namespace rigcast::cli
