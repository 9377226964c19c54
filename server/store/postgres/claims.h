#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/directory.h"

namespace rigcast::store::postgres {

// This server's lease, and the head of each name that it holds under it. Only the holder of a claim
// changes the name, so these heads are current for as long as the claim is. Thread-safe.
class Claims {
 public:
  // 0 without a lease.
  [[nodiscard]] journal::ServerId server() const;

  // Drops all claims.
  void set_server(journal::ServerId server);
  // The same, with no lease in its place, unless another has been taken since.
  void end_lease(journal::ServerId server);

  // False if the lease under which the name was claimed has ended meanwhile.
  bool add(journal::ServerId server, std::string_view rig, journal::Head head);

  // These two do nothing unless the name is held under that epoch.
  void advance(std::string_view rig, journal::Head head);
  void drop(std::string_view rig, journal::Epoch epoch);

  void summarise(std::string_view rig, journal::Revision revision, const std::string& summary);
  void set_needs_snapshot(std::string_view rig);

  [[nodiscard]] std::optional<journal::Head> head(std::string_view rig) const;
  [[nodiscard]] journal::Epoch epoch(std::string_view rig) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  mutable std::mutex mutex_;
  journal::ServerId server_ = 0;
  std::map<std::string, journal::Head, std::less<>> heads_;
};

}  // namespace rigcast::store::postgres
