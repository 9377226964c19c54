// Frees what nothing needs. Any number of servers may do so at once; see sql/collect.sql.

#include <limits>

#include "server/store/postgres/postgres_store.h"

namespace rigcast::store::postgres {

void PostgresStore::collect_until(const std::stop_token& stop, Urgency urgency) {
  const auto repeat = [&](const char* step, Values values) {
    while (!stop.stop_requested() && write(step, values).front().flag(0)) {
    }
  };
  const bool short_of_room = urgency == Urgency::kShortOfRoom;
  const std::int64_t start_s = seconds_now(options_);
  repeat("SELECT rigcast.drop_dead_claims()", {});
  if (short_of_room) repeat("SELECT rigcast.forget_requests_of_deleted_rigs()", {});
  // Asking for the least of each costs one look in an index, however long the history.
  for (const Row& rig : query(
           "SELECT name FROM rigcast.rigs WHERE oldest > 1 AND ("
           "(SELECT min(revision) FROM rigcast.entries WHERE rig = name AND kind = 0) < first_kept "
           "OR (SELECT min(revision) FROM rigcast.entries WHERE rig = name AND kind = 1) < "
           "first_kept "
           "OR (SELECT min(until) FROM rigcast.uses WHERE rig = name) < oldest)")) {
    repeat("SELECT rigcast.drop_old_history($1)", {rig.view(0)});
  }
  for (std::int64_t below = std::numeric_limits<std::int64_t>::max();
       below != 0 && !stop.stop_requested();) {
    below = write("SELECT rigcast.drop_unused_assets($1, $2, $3)",
                  {below, start_s - options_.asset_grace.count(), short_of_room})
                .front()
                .integer(0);
  }
  repeat("SELECT rigcast.drop_loose_chunks()", {});
  repeat("SELECT rigcast.forget_requests($1)",
         {start_s - std::chrono::seconds(kRequestMemory).count()});
}

}  // namespace rigcast::store::postgres
