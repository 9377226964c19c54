#include <fmt/format.h>

#include <map>

#include "client/cli/command.h"
#include "client/cli/output/output.h"
#include "rigcast/v1/cluster_service.pb.h"

namespace rigcast::cli {
namespace {

void print_servers_and_owners(const v1::ListServersResponse& reply, const std::string& answering) {
  std::map<std::uint64_t, std::string> address_of;
  Table servers({"SERVER", "VERSION", "JOINED", "RIGS", "ANSWERED"});
  for (const v1::ServerInfo& server : reply.servers()) {
    // A server with a data folder has no peers, and so no address for them.
    const std::string& address = server.address().empty() ? answering : server.address();
    address_of[server.id()] = address;
    servers.add({address, server.server_version(),
                 server.has_join_time() ? show(server.join_time()) : "-",
                 std::to_string(server.rig_count()), server.answering() ? "yes" : "no"});
  }
  servers.print();
  if (reply.rigs().empty()) return;

  Table owners({"RIG", "OWNER"});
  for (const v1::RigOwner& rig : reply.rigs()) {
    std::string owner = "none";
    if (rig.has_server_id()) {
      // The servers come with the first page, and one may have joined since.
      const auto found = address_of.find(rig.server_id());
      owner = found != address_of.end() ? found->second : "a new server";
    }
    owners.add({rig.rig(), owner});
  }
  print_line("");
  owners.print();
}

void say_what_the_database_survives(const v1::DatabaseInfo& database) {
  if (database.synchronous_standbys() > 0) return;
  print_note(database.asynchronous_standbys() > 0
                 ? "warning: the database has only asynchronous standbys, so promoting one can "
                   "lose acknowledged changes; make one synchronous"
                 : "the database has no standby; surviving the loss of its machine takes a "
                   "synchronous one");
}

int run_servers(Invocation& in) {
  const auto reply = in.client().call_paged<v1::ListServersResponse>(v1::ListServersRequest());
  if (in.json()) {
    print_json(reply);
  } else {
    print_servers_and_owners(reply, in.client().current_server());
  }
  flush_output();
  if (reply.has_database()) say_what_the_database_survives(reply.database());
  return 0;
}

}  // namespace

Commands server_commands() {
  return {{"servers",
           "List the servers that share a database, and which owns each rig",
           {},
           {"servers", "servers --server a:7410,b:7410,c:7410 --json"},
           run_servers}};
}

}  // namespace rigcast::cli
