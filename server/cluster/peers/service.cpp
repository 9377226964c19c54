#include "server/cluster/peers/service.h"

#include <utility>

#include "server/api/scope.h"
#include "server/cluster/peers/relay_session.h"
#include "server/cluster/peers/shared_state.h"

namespace rigcast::cluster {
namespace {

void fetch_state(const api::Call& call, const internal::FetchStateRequest& request,
                 internal::FetchStateResponse& response) {
  response.set_epoch(call.registry().own(request.rig()));
  if (request.without_state()) return;
  const auto now =
      call.registry().find(request.rig()) ? call.registry().present(request.rig()) : nullptr;
  if (!now) {
    response.mutable_state();
    return;
  }
  if (now->epoch != response.epoch()) throw state::NotOwner(request.rig());
  const bool has_stored = request.epoch() == now->epoch && request.revision() == now->revision;
  if (has_stored && request.sequence() == now->sequence) return;
  write_shown(now, *response.mutable_state());
  if (!has_stored) write_stored(*now, *response.mutable_state()->mutable_stored());
}

void vacate_name(const api::Call& call, const internal::VacateNameRequest& request,
                 internal::VacateNameResponse& response) {
  response.set_has_a_rig(call.registry().exists(request.rig()));
  if (!response.has_a_rig()) call.backend().directory->release(request.rig());
}

void describe_owned(const api::Call& call, const internal::DescribeOwnedRequest& /*request*/,
                    internal::DescribeOwnedResponse& response) {
  for (v1::RigInfo& rig : call.registry().loaded().known()) *response.add_rigs() = std::move(rig);
}

void sync_access(const api::Call& call, const internal::SyncAccessRequest& request,
                 internal::SyncAccessResponse& /*response*/) {
  if (request.token_hash().empty()) return call.backend().gate.synchronise();
  api::note_upload(request.token_hash(), request.uploaded_asset());
}

template <class Request, class Response>
api::Method peer_unary(std::string_view name, api::Unary<Request, Response>* handler) {
  const auto typed = [handler](const api::Call& call, const api::Message& request,
                               api::Message& response) {
    handler(call, static_cast<const Request&>(request), static_cast<Response&>(response));
  };
  return api::Method::for_peers(name, Request::default_instance(), Response::default_instance(),
                                api::Method::UnaryHandler(typed));
}

}  // namespace

std::vector<api::Method> peer_methods() {
  const auto open_relay = [](const api::Call& call, api::Method::Wake wake) {
    return open_relay_session({call.registry(), call.user(), std::move(wake)});
  };
  return {
      peer_unary("PeerService.FetchState", fetch_state),
      api::Method::for_peers("PeerService.RelayStates",
                             internal::RelayStatesRequest::default_instance(),
                             internal::RelayStatesResponse::default_instance(),
                             api::Method::SessionFactory(open_relay)),
      peer_unary("PeerService.VacateName", vacate_name),
      peer_unary("PeerService.DescribeOwned", describe_owned),
      peer_unary("PeerService.SyncAccess", sync_access),
  };
}

}  // namespace rigcast::cluster
