#include "server/store/postgres/claims.h"

#include <utility>

namespace rigcast::store::postgres {

journal::ServerId Claims::server() const {
  const std::scoped_lock lock(mutex_);
  return server_;
}

void Claims::set_server(journal::ServerId server) {
  const std::scoped_lock lock(mutex_);
  server_ = server;
  heads_.clear();
}

void Claims::end_lease(journal::ServerId server) {
  const std::scoped_lock lock(mutex_);
  if (server_ != server) return;
  server_ = 0;
  heads_.clear();
}

bool Claims::add(journal::ServerId server, std::string_view rig, journal::Head head) {
  const std::scoped_lock lock(mutex_);
  if (server_ != server) return false;
  heads_.insert_or_assign(std::string(rig), std::move(head));
  return true;
}

void Claims::advance(std::string_view rig, journal::Head head) {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  if (held != heads_.end() && held->second.epoch == head.epoch &&
      held->second.revision < head.revision) {
    held->second = std::move(head);
  }
}

void Claims::drop(std::string_view rig, journal::Epoch epoch) {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  if (held != heads_.end() && held->second.epoch == epoch) heads_.erase(held);
}

void Claims::summarise(std::string_view rig, journal::Revision revision,
                       const std::string& summary) {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  if (held != heads_.end() && held->second.revision == revision) held->second.summary = summary;
}

void Claims::set_needs_snapshot(std::string_view rig) {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  if (held != heads_.end()) held->second.needs_snapshot = true;
}

std::optional<journal::Head> Claims::head(std::string_view rig) const {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  return held == heads_.end() ? std::nullopt : std::optional(held->second);
}

journal::Epoch Claims::epoch(std::string_view rig) const {
  const std::scoped_lock lock(mutex_);
  const auto held = heads_.find(rig);
  return held == heads_.end() ? 0 : held->second.epoch;
}

std::vector<std::string> Claims::names() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> names;
  names.reserve(heads_.size());
  for (const auto& [name, head] : heads_) names.push_back(name);
  return names;
}

}  // namespace rigcast::store::postgres
