#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "server/rigs/snapshot.h"
#include "server/store/journal.h"

namespace rigcast::state {

// A rig rebuilt from a checkpoint and the records after it. It goes by the names of joints, so of
// all the structures on the way only the last is compiled. Throws kDataLoss for bytes that make no
// sense.
class Replay {
 public:
  Replay(std::string rig, const journal::Entry& checkpoint);

  // Takes the next revision's record. If it throws, nothing has changed.
  void advance(const journal::Entry& entry);

  [[nodiscard]] std::uint64_t revision() const { return version_.revision; }
  [[nodiscard]] const std::string& structure_hash() const { return structure_hash_; }
  [[nodiscard]] const Items& items() const { return items_; }

  Version finish(Structures& structures) &&;

 private:
  void take(const internal::Delta& delta);

  Version version_;
  std::string structure_hash_;
  // The last that each joint was given, even if it has since been removed. Others are at rest.
  std::map<std::string, internal::JointNumbers> joints_;
  Items items_;
};

// Throws kDataLoss if it cannot.
void parse_stored(const std::string& bytes, google::protobuf::Message& message);

}  // namespace rigcast::state
