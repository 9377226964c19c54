#include "server/cluster/routing/router.h"

#include <optional>
#include <utility>
#include <variant>

#include "rigcast/internal/peer.pb.h"
#include "rigcast/v1/asset_service.pb.h"
#include "server/api/methods.h"
#include "server/cluster/peers/service.h"
#include "server/cluster/routing/requests.h"
#include "server/cluster/routing/routed_session.h"

namespace rigcast::cluster {
namespace {

using api::Call;
using api::Method;

// The two ways to serve a call that has one request.
struct Ways {
  std::function<void(const Message& request)> here;
  std::function<void(PeerCall& forwarded)> read_forwarded;
  std::function<bool()> may_repeat = [] { return true; };
};

// Nothing if it has been served here.
std::optional<Peer> serve_unless_elsewhere(Owners& owners, const Call& call, const Message& request,
                                           const Ways& ways) {
  std::string rig = rig_named_by(request);
  // The handler refuses a rig that is not the token's, before anything is claimed.
  std::optional<Peer> owner =
      call.caller().limits.covers(rig) ? owners.locate(rig).peer : std::nullopt;
  try {
    if (!owner) ways.here(request);
  } catch (const state::NotOwner& moved) {
    // A load may take the rig's name from its file.
    rig = moved.rig();
    owner = owners.locate(rig, Owners::Unused::kClaim).peer;
    if (!owner) throw;
  }
  if (owner && call.is_from_peer()) throw state::NotOwner(rig);
  return owner;
}

void route(Routes& routes, const Method& method, const Call& call, const Message& given,
           const Ways& ways) {
  const auto may_repeat = [&] { return !call.context().cancelled() && ways.may_repeat(); };
  if (!runs_at_owner(method)) {
    return routes.patience.persist(
        call, [&] { ways.here(given); }, may_repeat);
  }
  // An attempt may store its change and yet fail. With an id, the next finds that out.
  const std::unique_ptr<Message> identified = with_request_id(given);
  const Message& request = identified ? *identified : given;
  const auto attempt = [&] {
    const std::optional<Peer> owner = serve_unless_elsewhere(routes.owners, call, request, ways);
    if (!owner) return;
    ++routes.forwarded_calls;
    const auto forwarded = routes.peers.forward(*owner, method.path(), call, [&] {
      if (call.context().cancelled()) fail(ErrorCode::kCancelled, "the call was cancelled");
    });
    forwarded->write_last(request);
    ways.read_forwarded(*forwarded);
  };
  routes.patience.persist(call, attempt, may_repeat);
}

// The caller's next call may reach any server, so all are told before this one is answered.
void spread_access(Routes& routes, const Call& call, const Message& response) {
  internal::SyncAccessRequest request;
  if (const auto* upload = dynamic_cast<const v1::UploadAssetResponse*>(&response)) {
    if (call.caller().limits.covers_all_rigs()) return;
    request.set_token_hash(call.caller().hash);
    request.set_uploaded_asset(upload->hash());
  } else if (call.method() != "CreateShare" && call.method() != "RevokeShare") {
    return;
  }
  routes.membership.refresh();
  routes.peers.ask_all("SyncAccess", request, [](const Peer&, PeerCall& told) {
    internal::SyncAccessResponse nothing;
    told.read_only(nothing);
  });
}

Method::SessionFactory leased(OpenCalls& calls, OpenCalls::Kind kind, Method::SessionFactory open) {
  return [&calls, kind, open = std::move(open)](const Call& call, const Method::Wake& wake) {
    return calls.within_lease(open(call, wake), kind, wake);
  };
}

// Makes the routed form of each kind of handler.
struct Router {
  Method::Handler operator()(const Method::UnaryHandler& handler) const {
    return Method::UnaryHandler(
        [*this, &handler](const Call& call, const Message& request, Message& response) {
          const OpenCalls::Ticket ticket(calls, OpenCalls::Kind::kCall);
          const auto here = [&](const Message& routed) {
            response.Clear();
            handler(call, routed, response);
          };
          route(routes, method, call, request,
                {here, [&](PeerCall& forwarded) { forwarded.read_only(response); }});
          spread_access(routes, call, response);
        });
  }

  Method::Handler operator()(const Method::ServerStreamingHandler& handler) const {
    return Method::ServerStreamingHandler([*this, &handler](const Call& call,
                                                            const Message& request,
                                                            const api::Writer<Message>& write) {
      const OpenCalls::Ticket ticket(calls, OpenCalls::Kind::kCall);
      bool has_written = false;
      const api::Writer<Message> write_noted = [&](const Message& response) {
        has_written = true;
        return write(response);
      };
      const auto pass_on = [&](PeerCall& forwarded) {
        const std::unique_ptr<Message> response = method.new_response();
        while (forwarded.read(*response) && write(*response)) continue;
      };
      // A change streams only its progress, which may begin again. A download may not.
      route(routes, method, call, request,
            {[&](const Message& routed) { handler(call, routed, write_noted); }, pass_on,
             [&] { return !has_written || runs_at_owner(method); }});
    });
  }

  Method::Handler operator()(const Method::ClientStreamingHandler& handler) const {
    return Method::ClientStreamingHandler(
        [*this, &handler](const Call& call, const api::Reader<Message>& read, Message& response) {
          const OpenCalls::Ticket ticket(calls, OpenCalls::Kind::kCall);
          bool has_read = false;
          const auto attempt = [&] {
            has_read = true;
            handler(call, read, response);
          };
          routes.patience.persist(call, attempt, [&] { return !has_read; });
          spread_access(routes, call, response);
        });
  }

  Method::Handler operator()(const Method::SessionFactory& /*open*/) const {
    return leased(calls, runs_at_owner(method) ? OpenCalls::Kind::kWriter : OpenCalls::Kind::kWatch,
                  [*this](const Call& call, Method::Wake wake) {
                    return route_session(routes, method, call, std::move(wake));
                  });
  }

  Routes& routes;
  OpenCalls& calls;
  const Method& method;
};

}  // namespace

std::vector<api::Method> routed_methods(Routes& routes, OpenCalls& calls) {
  std::vector<api::Method> all;
  for (const api::Method& method : api::methods()) {
    // It tells a client that the server itself is alive, even while the database is not.
    const bool needs_no_database = method.rule().method == "WhoAmI";
    all.push_back(needs_no_database ? method
                                    : method.with_handler(std::visit(Router{routes, calls, method},
                                                                     method.handler())));
  }
  for (const api::Method& method : peer_methods()) {
    const auto* open = std::get_if<Method::SessionFactory>(&method.handler());
    all.push_back(open != nullptr
                      ? method.with_handler(leased(calls, OpenCalls::Kind::kWatch, *open))
                      : method);
  }
  return all;
}

}  // namespace rigcast::cluster
