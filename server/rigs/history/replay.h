#pragma once

#include <cstdint>
#include <map>
#include <optional>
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
  // The record that created a rig can stand in for its first checkpoint. Nothing for any other.
  static std::optional<Replay> from_creation(const v1::RigInfo& rig, const journal::Entry& entry);

  // Takes the next revision's record. If it throws, nothing has changed.
  void advance(const journal::Entry& entry);

  [[nodiscard]] std::uint64_t revision() const { return version_.revision; }
  [[nodiscard]] const std::string& structure_hash() const { return structure_hash_; }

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
