// Leases, claims and documents.

#include "server/store/postgres/postgres_store.h"

namespace rigcast::store::postgres {

journal::ServerId PostgresStore::join(const std::string& address, const std::string& release,
                                      std::chrono::milliseconds lease) {
  claims_.set_server(0);
  // An attempt that was given up may arrive late, and must not end the lease of a later one.
  const Rows rows = query_apart(
      lease_pool_,
      "INSERT INTO rigcast.servers AS old "
      "SELECT $1, $2, nextval('rigcast.server_ids'), $3, $4, lease, now(), now() + lease "
      "FROM CAST($5 * interval '1 millisecond' AS interval) AS lease "
      "ON CONFLICT (process) DO UPDATE SET attempt = $2, id = excluded.id, address = $3, "
      "release = $4, lease = excluded.lease, joined_at = now(), expires_at = excluded.expires_at "
      "WHERE old.attempt < $2 RETURNING id",
      {process_, ++join_attempts_, address, release, std::int64_t{lease.count()}});
  if (rows.empty()) fail(ErrorCode::kUnavailable, "this server has joined again meanwhile");
  claims_.set_server(rows.front().count(0));
  return rows.front().count(0);
}

bool PostgresStore::renew() {
  const journal::ServerId me = claims_.server();
  if (me == 0) return false;
  const Rows rows =
      query_apart(lease_pool_,
                  "UPDATE rigcast.servers SET expires_at = greatest(expires_at, now() + lease) "
                  "WHERE process = $1 AND id = $2 AND expires_at > clock_timestamp() RETURNING id",
                  {process_, me});
  if (rows.empty()) claims_.end_lease(me);
  return !rows.empty();
}

void PostgresStore::leave() {
  claims_.set_server(0);
  query_apart(lease_pool_, "DELETE FROM rigcast.servers WHERE process = $1 AND attempt <= $2",
              {process_, join_attempts_.load()});
}

std::vector<journal::Member> PostgresStore::members() {
  const Rows rows =
      query_apart(members_pool_,
                  "SELECT id, address, release, (extract(epoch FROM joined_at) * 1000)::bigint, "
                  "floor(extract(epoch FROM expires_at - now()) * 1000)::bigint "
                  "FROM rigcast.servers WHERE expires_at > now() ORDER BY id");
  std::vector<journal::Member> members;
  members.reserve(rows.size());
  for (const Row& row : rows) {
    members.push_back(
        {row.count(0), row.bytes(1), row.bytes(2),
         std::chrono::system_clock::time_point(std::chrono::milliseconds(row.integer(3))),
         std::chrono::milliseconds(row.integer(4))});
  }
  return members;
}

std::optional<journal::Owner> PostgresStore::claim(std::string_view rig, bool even_unused) {
  const journal::ServerId me = claims_.server();
  const journal::Epoch held = claims_.epoch(rig);
  const Rows rows = query(
      "SELECT revision, live, oldest, summary, needs_snapshot, epoch, owner, "
      "rigcast.address_of(owner) FROM rigcast.claim($1, $2, $3, $4)",
      {rig, me, held, even_unused});
  if (rows.empty()) {
    claims_.drop(rig, held);
    return std::nullopt;
  }
  const Row& row = rows.front();
  const journal::Head head = head_of(row);
  journal::Owner owner =
      row.is_null(7) ? journal::Owner() : journal::Owner{row.count(6), row.bytes(7)};
  if (owner.server == 0 || owner.server != me) {
    claims_.drop(rig, held);
    return owner;
  }
  // A claim that was dropped while the database confirmed it must not come back: an append may have
  // an unknown outcome under it.
  return head.epoch == held || claims_.add(me, rig, head) ? owner : journal::Owner();
}

void PostgresStore::release(std::string_view rig) {
  const journal::ServerId me = claims_.server();
  const journal::Epoch held = claims_.epoch(rig);
  if (held == 0) return;
  claims_.drop(rig, held);
  query("SELECT rigcast.release($1, $2, $3)", {rig, me, held});
}

std::vector<journal::Listing> PostgresStore::listings() {
  const Rows rows = query(
      "SELECT name, revision, summary, id FROM rigcast.rigs "
      "LEFT JOIN rigcast.servers ON id = owner AND expires_at > now() WHERE live ORDER BY name");
  std::vector<journal::Listing> listings;
  listings.reserve(rows.size());
  for (const Row& row : rows) {
    listings.push_back({row.bytes(0), row.count(1), row.bytes(2), row.count(3)});
  }
  return listings;
}

journal::Replication PostgresStore::replication() {
  const Rows rows = query("SELECT synchronous, total - synchronous FROM rigcast.standbys()");
  return {rows.front().count(0), rows.front().count(1)};
}

std::map<std::string, journal::Document> PostgresStore::documents(
    const std::map<std::string, std::uint64_t>& known) {
  std::vector<std::string> names;
  std::vector<std::int64_t> versions;
  names.reserve(known.size());
  versions.reserve(known.size());
  for (const auto& [name, version] : known) {
    names.push_back(name);
    versions.push_back(static_cast<std::int64_t>(version));
  }
  std::map<std::string, journal::Document> changed;
  for (const Row& row : query("SELECT name, text, version FROM rigcast.documents "
                              "FULL JOIN unnest($1, $2) AS known (name, seen) USING (name) "
                              "WHERE coalesce(version, 0) <> coalesce(seen, 0)",
                              {names, versions})) {
    changed[row.bytes(0)] = {row.bytes(1), row.count(2)};
  }
  return changed;
}

bool PostgresStore::put_document(const std::string& name, const std::string& text,
                                 std::uint64_t expected) {
  return write("SELECT rigcast.put_document($1, $2, $3)", {name, text, expected}).front().flag(0);
}

}  // namespace rigcast::store::postgres
