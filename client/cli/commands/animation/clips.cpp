#include <fmt/format.h>

#include "cli/animation.h"
#include "cli/command.h"
#include "cli/output.h"
#include "client/transfer.h"
#include "files/locate.h"
#include "rigcast/v1/clip_service.pb.h"

namespace rigcast::cli {
namespace {

int run_clip_list(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListClipsResponse>(in.request<v1::ListClipsRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"CLIP", "START", "END", "TRACKS", "KEYS"});
  for (const v1::ClipInfo& clip : reply.clips()) {
    table.add({clip.name(), show(clip.start_time()), show(clip.end_time()),
               fmt::to_string(clip.track_count()), fmt::to_string(clip.key_count())});
  }
  table.print();
  return 0;
}

int run_clip_add(Invocation& in) {
  auto request = in.request<v1::AddClipRequest>();
  request.set_name(in.text("--name"));
  request.set_replace(in.has("--replace"));
  const auto reply = client::add_clip(in.client(), in.text("FILE"), request);
  print_warnings(reply.warnings());
  if (in.angle_unit_rad() != 1 && files::extension_of(in.text("FILE")) == ".csv") {
    print_note("warning: --degrees does not apply; only columns headed 'JOINT (deg)' are degrees");
  }
  return report_clip(in, reply, "added");
}

}  // namespace

Commands clip_commands() {
  return {
      {"clip", "List, add and change clips", {}, {"clip list fox"}},
      {"clip list", "List a rig's clips", rig_parameter(), {"clip list fox"}, run_clip_list},
      {"clip add",
       "Add a file's motion to a rig that has the same joints",
       rig_parameter() +
           Parameters{{"FILE", "A file with one clip: a BVH, or a CSV of joint values"},
                      {"--name NAME", "Default: the file's name without its extension"},
                      {"--replace", "Replace a clip of that name"}} +
           change_parameters(),
       {"clip add dancer run.bvh --name run"},
       run_clip_add},
  };
}

}  // namespace rigcast::cli
