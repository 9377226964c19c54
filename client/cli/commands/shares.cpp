#include <fmt/format.h>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "client/retry.h"
#include "common/base/address.h"
#include "common/base/duration.h"
#include "rigcast/v1/share_service.grpc.pb.h"

namespace rigcast::cli {
namespace {

void say_who_can_reach(const v1::CreateShareResponse& reply, const Invocation& in) {
  if (reply.has_share()) {
    const v1::Share& share = reply.share();
    print_note(fmt::format("anyone with this link may {} '{}'{}; 'rigcast unshare {}' ends that",
                           show_enum(v1::Role_Name(share.role()), "ROLE_"), share.rig(),
                           share.has_expire_time() ? " until " + show(share.expire_time()) : "",
                           share.id()));
  } else {
    print_note(fmt::format("this server has no tokens, so anyone {} may view and edit every rig{}",
                           reply.loopback_only() ? "on its machine" : "who can reach that address",
                           in.has("--expires") ? ", and the link does not expire" : ""));
  }
  if (reply.loopback_only()) {
    print_note("the link works only on the server's machine, or through a tunnel such as 'ssh -L'");
  }
}

// The link leads to the server that makes it, by the name under which we reached that one.
v1::CreateShareResponse create_share(const client::Client& client, v1::CreateShareRequest request) {
  v1::CreateShareResponse reply;
  client::with_retries(client, {}, [&](client::Attempt& attempt) {
    request.set_host(parse_address(attempt.address()).value().host);
    return v1::ShareService::Stub(attempt.channel())
        .CreateShare(attempt.context(), request, &reply);
  });
  return reply;
}

int run_share(Invocation& in) {
  auto request = in.request<v1::CreateShareRequest>();
  request.set_role(in.has("--edit") ? v1::ROLE_EDIT : v1::ROLE_VIEW);
  request.set_name(in.text("--for"));
  if (in.has("--expires")) request.set_lifetime(parse_duration(in.text("--expires")).count());
  const v1::CreateShareResponse reply = create_share(in.client(), request);
  if (in.json()) {
    print_json(reply);
  } else {
    print_line(reply.link());
  }
  say_who_can_reach(reply, in);
  return 0;
}

int run_shares(Invocation& in) {
  const auto reply =
      in.client().call_paged<v1::ListSharesResponse>(in.request<v1::ListSharesRequest>());
  if (in.json()) {
    print_json(reply);
    return 0;
  }
  Table table({"ID", "RIG", "ROLE", "NAME", "MADE BY", "EXPIRES"});
  for (const v1::Share& share : reply.shares()) {
    table.add({share.id(), share.rig(), show_enum(v1::Role_Name(share.role()), "ROLE_"),
               share.name(), share.creator(),
               share.has_expire_time() ? show(share.expire_time()) : "never"});
  }
  table.print();
  return 0;
}

int run_unshare(Invocation& in) {
  v1::RevokeShareRequest request;
  request.set_id(in.text("ID"));
  const auto reply = in.client().call<v1::RevokeShareResponse>(request);
  if (in.json()) {
    print_json(reply);
  } else {
    print_line(
        fmt::format("revoked the link to '{}' of {}", reply.share().rig(), reply.share().name()));
  }
  return 0;
}

}  // namespace

Commands share_commands() {
  return {
      {"share",
       "Print a link that opens a rig in a browser",
       rig_parameter() +
           Parameters{{"--edit", "Let its holders change the rig too"},
                      {"--expires TIME",
                       "How long it lasts, such as 30m, 12h or 7d. Default: until revoked"},
                      {"--for NAME", "Whom it is for, as history and presence will show"}},
       {"share arm", "share arm --edit --expires 7d --for Ana"},
       run_share},
      {"shares",
       "List the links that still work",
       {{"[RIG]", "Default: every rig"}},
       {"shares", "shares arm"},
       run_shares},
      {"unshare",
       "Revoke a link, and disconnect those who use it",
       {{"ID", "As 'rigcast shares' shows it"}},
       {"unshare 3f9a1c07be42"},
       run_unshare},
  };
}

}  // namespace rigcast::cli
