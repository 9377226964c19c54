#pragma once

#include <google/protobuf/message.h>

#include <set>
#include <string>

#include "server/api/call.h"

// Keeps a token that is limited to some rigs from the others. Method passes every request of every
// method through a Scope, which goes by the names of fields at any depth:
//
//   rig, rigs, *_rig, *_rigs           must name rigs of the token's
//   hash, hashes, *_hash, *_hashes     must name assets of those rigs, or the token's own uploads
//
// A method whose request names no rig concerns the whole server, and is refused, unless scope.cpp
// lists it. So a new method is closed to such tokens until it is safe.
namespace rigcast::api {

// For one call. A refusal is kPermissionDenied, and the same whether or not the thing exists.
class Scope {
 public:
  // A session's thread serves other streams too, so it looks only at what is in memory.
  enum class Reach { kMemory, kStorage };

  explicit Scope(const Call& call, Reach reach = Reach::kStorage) : call_(call), reach_(reach) {}

  // For each request of the call, in turn.
  void check_request(const google::protobuf::Message& request);

  // For a hash that comes by another way, such as inside a file.
  void check_asset(const std::string& hash);

 private:
  void check_rig(const std::string& rig) const;
  [[nodiscard]] bool is_asset_of(const std::string& rig, const std::string& hash) const;

  const Call& call_;
  Reach reach_;
  bool is_first_request_ = true;
  std::set<std::string> checked_assets_;
};

// Lets the holder of a limited token name these bytes from now on: it has shown that it has them.
void note_upload(const std::string& token_hash, const std::string& hash);

// Takes the suggestion of a near name out of the status for a rig that does not exist.
void hide_other_rigs(const access::Caller& caller, Status& status);

}  // namespace rigcast::api
