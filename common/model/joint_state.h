#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace rigcast {

inline constexpr std::size_t kMaxStreamedNames = 4'096;  // Over the whole of one stream.

// The latest position that a robot has reported for each joint, by name. It knows no rig.
struct JointState {
  // In the order first reported. It stays the same object until a name is added.
  std::shared_ptr<const std::vector<std::string>> names =
      std::make_shared<const std::vector<std::string>>();
  std::vector<double> positions;
  std::uint64_t reports = 0;  // How many have been merged into it.
};

// Merges reports, each of any of the joints, so that skipping a state loses no joint's last value.
class JointStateMerger {
 public:
  // Empty `names` are those of the report before, and empty `positions` report nothing. Throws, and
  // changes nothing, for bad or repeated names, bad numbers, or counts that differ.
  void add(std::span<const std::string> names, std::span<const double> positions);

  [[nodiscard]] const JointState& state() const { return state_; }

 private:
  void require_new_names(std::span<const std::string> names) const;
  void place_names();

  JointState state_;
  std::unordered_map<std::string, std::size_t> place_by_name_;
  // Most sources repeat their names, which then need neither checking nor looking up.
  std::vector<std::string> last_names_;
  std::vector<std::size_t> last_places_;  // Empty until those names have had positions.
};

}  // namespace rigcast
