#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace rigcast::state {

// Thrown where a server needs to own a rig, and does not. Nothing has changed. It is no Error, so
// that it passes whatever handles those, and reaches the code that routes calls.
class NotOwner : public std::runtime_error {
 public:
  explicit NotOwner(std::string rig)
      : std::runtime_error("rig '" + rig + "' is moving to another server; try again"),
        rig_(std::move(rig)) {}

  [[nodiscard]] const std::string& rig() const { return rig_; }

 private:
  std::string rig_;
};

}  // namespace rigcast::state
