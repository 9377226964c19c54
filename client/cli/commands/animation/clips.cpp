#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/flags/animation.h"
#include "client/cli/flags/files.h"
#include "client/cli/output/output.h"
#include "client/transfer.h"
#include "common/base/error.h"
#include "common/files/locate.h"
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
  request.set_retarget(in.has("--retarget"));
  request.set_source_rig(in.text("--from"));
  request.set_source_clip(in.text("--clip"));
  if (in.has("FILE") == in.has("--from")) refuse("give either a FILE or, with --from, another rig");
  const auto reply = in.has("FILE")
                         ? client::add_clip(in.client(), in.text("FILE"), request, file_options(in))
                         : in.client().call<v1::AddClipResponse>(request);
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
       "Add the motion of a file or another rig, with the same bones or retargeted",
       rig_parameter() +
           Parameters{
               {"[FILE]", "Any model with a clip, such as a BVH or FBX, or a CSV of joint values"},
               {"--from RIG", "In place of a file: a rig on the server"},
               {"--clip CLIP", "Which of the source's clips. Default: its only one"},
               {"--retarget",
                "Carry the motion from one humanoid to another, whatever their bones"},
               {"--name NAME", "Default: that of --clip, else of the file or the source"},
               {"--replace", "Replace a clip of that name"}} +
           file_parameters() + change_parameters(),
       {"clip add dancer run.bvh --name run", "clip add robot dance.bvh --retarget"},
       run_clip_add},
  };
}

}  // namespace rigcast::cli
