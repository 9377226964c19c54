#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/journal.h"

namespace rigcast::journal {

// Names one lease, and is never used again. 0 is none.
using ServerId = std::uint64_t;

// A server whose lease runs.
struct Member {
  ServerId id = 0;
  std::string address;  // Where the others reach it.
  std::string release;
  std::chrono::system_clock::time_point joined_at{};
  std::chrono::milliseconds lease_left{};  // By the database's clock.
};

struct Owner {
  ServerId server = 0;  // 0 if it has none whose lease runs.
  std::string address{};
};

// A rig that exists.
struct Listing {
  std::string rig;
  Revision revision = 0;
  std::string summary;
  ServerId owner = 0;
};

// What an acknowledged change would survive.
struct Replication {
  std::size_t synchronous_standbys = 0;
  std::size_t other_standbys = 0;
};

// A small text that all servers share, such as the list of tokens.
struct Document {
  std::string text;
  std::uint64_t version = 0;  // Rises by one with each write. 0 if there has been none.
};

// What the servers of one store know of each other: who is alive, and who owns which rig. Each
// object speaks for one server. Thread-safe. Every call returns within seconds, failing with
// kUnavailable if the database is away, and a write is as durable as an append when it returns.
class Directory {
 public:
  virtual ~Directory() = default;

  // Takes a new lease, and ends this server's earlier one with all its claims.
  virtual ServerId join(const std::string& address, const std::string& release,
                        std::chrono::milliseconds lease) = 0;

  // Makes the lease run its whole length from now. False if it has already ended. This, join()
  // and members() wait for no other call.
  [[nodiscard]] virtual bool renew() = 0;

  // Ends the lease and all claims, so that others may claim those rigs at once.
  virtual void leave() = 0;

  // Makes the calls that are waiting for the database fail at once, but for those about the lease.
  virtual void interrupt() = 0;

  // By id.
  [[nodiscard]] virtual std::vector<Member> members() = 0;

  // Says who owns the name. If nobody does, or this server does but no longer holds the claim, it
  // first takes it under a new epoch, provided that its lease runs. All that can then be read under
  // the name is durable. For a name that has never had a rig and has no owner it gives nothing,
  // unless `even_unused`. Calls for one name must not overlap.
  virtual std::optional<Owner> claim(std::string_view rig, bool even_unused) = 0;

  // Gives up the claim, if it is held. It is no longer held even if this fails.
  virtual void release(std::string_view rig) = 0;

  // These two never wait for the database. The first is 0 unless this server holds a claim.
  [[nodiscard]] virtual Epoch held_epoch(std::string_view rig) const = 0;
  [[nodiscard]] virtual std::vector<std::string> held_names() const = 0;

  // Sorted by the bytes of their names.
  [[nodiscard]] virtual std::vector<Listing> listings() = 0;

  [[nodiscard]] virtual Replication replication() = 0;

  // Those whose version is not the one in `known`, by name.
  [[nodiscard]] virtual std::map<std::string, Document> documents(
      const std::map<std::string, std::uint64_t>& known) = 0;

  // False, having changed nothing, unless the document is at the version `expected`.
  [[nodiscard]] virtual bool put_document(const std::string& name, const std::string& text,
                                          std::uint64_t expected) = 0;
};

// The document that has the content of a data folder's `shares` file.
inline constexpr const char* kSharesDocument = "shares";

}  // namespace rigcast::journal
