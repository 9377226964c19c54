#include <string>

#include "common/base/duration.h"
#include "common/model/validate.h"
#include "server/access/percent.h"
#include "server/api/handlers/handlers.h"
#include "server/api/paging.h"
#include "server/logs/logs.h"

namespace rigcast::api {
namespace {

// Otherwise a guest could outstay a revocation, by a link of their own.
void refuse_guests(const Call& call) {
  if (call.caller().limits.is_share()) {
    fail(ErrorCode::kPermissionDenied, "the token of a share cannot make, list or revoke shares");
  }
}

void write_share(const access::Share& share, v1::Share& out) {
  const access::Token& token = share.token;
  out.set_id(share.id);
  out.set_rig(token.limits.rigs.front());
  out.set_role(token.role == access::Role::kEdit ? v1::ROLE_EDIT : v1::ROLE_VIEW);
  out.set_name(token.name);
  out.set_creator(share.creator_name);
  if (token.limits.expires) {
    out.mutable_expire_time()->set_seconds(token.limits.expires->time_since_epoch().count());
  }
}

access::ShareRequest read_share_request(const v1::CreateShareRequest& request) {
  if (!v1::Role_IsValid(request.role())) refuse("there is no role {}", int{request.role()});
  if (!request.name().empty()) require_name(request.name(), "guest");
  if (request.lifetime() > static_cast<std::uint64_t>(kMaxDuration.count())) {
    refuse("a share may last at most {} seconds, or else until it is revoked",
           kMaxDuration.count());
  }
  access::ShareRequest share{
      .rig = request.rig(),
      .role = request.role() == v1::ROLE_EDIT ? access::Role::kEdit : access::Role::kView,
      .guest = request.name()};
  if (request.lifetime() > 0) {
    share.expires = access::time_after(std::chrono::seconds(request.lifetime()));
  }
  return share;
}

std::string link_to_rig(const PageAddress& page, const v1::CreateShareRequest& request) {
  if (page.url.empty()) {
    fail(ErrorCode::kFailedPrecondition,
         "the server has no page for browsers; start it with --web HOST:PORT");
  }
  constexpr std::string_view kHostLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._:[]";
  if (request.host().size() > 255 ||
      request.host().find_first_not_of(kHostLetters) != std::string::npos) {
    refuse("the host must be a name or an address, such as rigs.example.org");
  }
  std::string url = page.url;
  if (!page.guessed_host.empty() && !request.host().empty()) {
    url.replace(url.find("://") + 3, page.guessed_host.size(), request.host());
  }
  return url + "?rig=" + access::percent_encoded(request.rig());
}

}  // namespace

void create_share(const Call& call, const v1::CreateShareRequest& request,
                  v1::CreateShareResponse& response) {
  refuse_guests(call);
  const access::ShareRequest asked = read_share_request(request);
  (void)call.registry().snapshot(request.rig());
  response.set_link(link_to_rig(call.backend().page, request));
  response.set_loopback_only(call.backend().page.loopback_only);
  access::Gate& gate = call.backend().gate;
  if (!gate.uses_tokens()) return;

  const auto [share, secret] = gate.create_share(call.caller(), asked);
  write_share(share, *response.mutable_share());
  response.set_token(secret);
  *response.mutable_link() += "#token=" + secret;
  logs::info("share created", {{"id", share.id},
                               {"rig", request.rig()},
                               {"role", access::role_name(asked.role)},
                               {"user", call.user()}});
}

void list_shares(const Call& call, const v1::ListSharesRequest& request,
                 v1::ListSharesResponse& response) {
  refuse_guests(call);
  Page page(request.page_size());
  for (const access::Share& share : call.backend().gate.shares()) {
    v1::Share listed;
    write_share(share, listed);
    if (share.id < request.page_token() || !call.caller().limits.covers(listed.rig()) ||
        (!request.rig().empty() && listed.rig() != request.rig())) {
      continue;
    }
    if (!page.admit(listed.ByteSizeLong())) return response.set_next_page_token(share.id);
    *response.add_shares() = std::move(listed);
  }
}

void revoke_share(const Call& call, const v1::RevokeShareRequest& request,
                  v1::RevokeShareResponse& response) {
  refuse_guests(call);
  write_share(call.backend().gate.revoke_share(call.caller(), request.id()),
              *response.mutable_share());
  logs::info("share revoked",
             {{"id", request.id()}, {"rig", response.share().rig()}, {"user", call.user()}});
}

}  // namespace rigcast::api
