#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "common/ik/style/style.h"
#include "server/store/asset_store.h"

namespace rigcast::state {

// The styles that were last used with one skeleton, kept ready: making one takes as long as many
// steps of a drag. Thread-safe.
class Priors {
 public:
  // Both must outlive it.
  Priors(const Skeleton& skeleton, const journal::AssetStore& assets)
      : skeleton_(skeleton), assets_(assets) {}

  // `hash` names a stored style.
  std::shared_ptr<const style::Prior> open(const std::string& hash);

 private:
  using Entry = std::pair<std::string, std::shared_ptr<const style::Prior>>;

  // The caller holds `mutex_`. Null if it is not kept.
  std::shared_ptr<const style::Prior> reuse(const std::string& hash);

  const Skeleton& skeleton_;
  const journal::AssetStore& assets_;
  std::mutex mutex_;
  std::list<Entry> kept_;  // The latest used comes first.
};

}  // namespace rigcast::state
