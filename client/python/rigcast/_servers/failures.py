"""What a failed call means, and how to say it to the user."""

import grpc

from rigcast import v1
from rigcast._errors import Error, ServerFaultError, UnavailableError, error_for
from rigcast._servers.endpoints import Endpoint

# A server that stops may cancel its streams, and a proxy that resets one gives UNKNOWN.
WORTH_RECONNECTING = {"UNAVAILABLE", "CANCELLED", "UNKNOWN"}


def is_server_fault(failure: grpc.RpcError) -> bool:
    """Whether the server itself said that its storage or its machine has failed."""
    if failure.code().name != "UNAVAILABLE":
        return False
    trailers = dict(failure.trailing_metadata() or ())
    status = v1.StatusDetails.FromString(trailers.get("grpc-status-details-bin", b""))
    return any(detail.Is(v1.ServerFault.DESCRIPTOR) for detail in status.details)


def explain_failure(server: Endpoint, failure: grpc.RpcError, reached: bool) -> Error:
    """`reached` says whether the client has ever had an answer."""
    code, detail = failure.code().name, failure.details() or ""
    if is_server_fault(failure):
        return ServerFaultError(detail)
    if code == "UNAVAILABLE":
        return UnavailableError(_explain_unavailable(server, detail, reached))
    if code == "UNIMPLEMENTED" and not detail:
        detail = f"the server at {server.address} lacks this call; it may be an older release"
    return error_for(code, detail)


def why_unconnected(server: Endpoint) -> str:
    """A few words, to follow the server's address in a list of those that were tried."""
    if isinstance(server.probe(), ConnectionRefusedError):
        return "no server is running there"
    return f"cannot connect; {_connection_hint(server)}"


def _connection_hint(server: Endpoint) -> str:
    if server.uses_tls:
        return "check the address, that the server uses TLS, and ca_file"
    return "check the address, and give tls=True if the server uses TLS"


def _explain_unavailable(server: Endpoint, detail: str, reached: bool) -> str:
    obstacle = server.probe()
    if isinstance(obstacle, ConnectionRefusedError):
        return (
            f"no server is running at {server.address}; start one with 'rigcast-server', or name "
            "another with connect('HOST:PORT') or RIGCAST_SERVER"
        )
    if reached:
        return f"lost the server at {server.address}: {detail}"
    if obstacle is None:
        # gRPC does not say whether the status is its own or the server's.
        return (
            f"the server at {server.address} is unavailable: {detail}. If that is a failure to "
            f"connect, {_connection_hint(server)}"
        )
    return f"cannot reach a server at {server.address}; {_connection_hint(server)} ({detail})"
