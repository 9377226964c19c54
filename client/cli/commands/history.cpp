#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/flags/input.h"
#include "client/cli/output/output.h"
#include "common/base/error.h"
#include "rigcast/v1/history_service.pb.h"

namespace rigcast::cli {
namespace {

constexpr std::uint32_t kDefaultHistoryLength = 20;

int run_history(Invocation& in) {
  in.exclude("--all", {"--limit"});
  auto request = in.request<v1::ListHistoryRequest>();
  v1::ListHistoryResponse reply;
  if (in.has("--all")) {
    in.client().call_paged(request, reply);
  } else {
    request.set_page_size(in.has("--limit") ? parse_small_count(in.text("--limit"), "--limit")
                                            : kDefaultHistoryLength);
    in.client().call(request, reply);
  }
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"REVISION", "TIME", "USER", "CHANGE"});
  for (const v1::Change& change : reply.changes()) {
    table.add(
        {fmt::to_string(change.revision()), show(change.time()), change.user(), change.summary()});
  }
  table.print();
  if (!reply.next_page_token().empty()) print_note("there are older changes; --all lists them");
  return 0;
}

template <class Response>
int go_back(Invocation& in, const google::protobuf::Message& request) {
  const auto reply = in.client().call<Response>(request);
  return report_change(in, reply, reply.change().summary(), reply.change().revision());
}

int run_undo(Invocation& in) {
  return go_back<v1::UndoResponse>(in, in.request<v1::UndoRequest>());
}

int run_redo(Invocation& in) {
  return go_back<v1::RedoResponse>(in, in.request<v1::RedoRequest>());
}

int run_revert(Invocation& in) {
  auto request = in.request<v1::RestoreRevisionRequest>();
  in.exclude("--last-sound", {"REVISION"});
  request.set_last_sound(in.has("--last-sound"));
  if (!request.last_sound()) {
    if (!in.has("REVISION")) refuse("give a REVISION, or --last-sound");
    request.set_revision(in.count("REVISION"));
  }
  return go_back<v1::RestoreRevisionResponse>(in, request);
}

}  // namespace

Commands history_commands() {
  return {
      {"history",
       "List who changed what, newest first",
       rig_parameter() + Parameters{{"--limit N", "How many changes. Default: 20"},
                                    {"--all", "Every change that is kept"}},
       {"history arm"},
       run_history},
      {"undo",
       "Take back your own last change",
       rig_parameter() + change_parameters(),
       {"undo arm"},
       run_undo},
      {"redo",
       "Take back your last undo",
       rig_parameter() + change_parameters(),
       {"redo arm"},
       run_redo},
      {"revert",
       "Make a rig as it was at a revision",
       rig_parameter() +
           Parameters{{"[REVISION]", "One that 'rigcast history' lists"},
                      {"--last-sound", "The newest that is not damaged"}} +
           change_parameters(),
       {"revert arm 12", "revert arm --last-sound"},
       run_revert},
  };
}

}  // namespace rigcast::cli
