#include "server/rigs/priors.h"

#include <algorithm>

#include "common/wire/ik/style.h"

namespace rigcast::state {
namespace {

constexpr std::size_t kPriorsKept = 16;  // A blend for each of a rig's drags.

}  // namespace

std::shared_ptr<const style::Prior> Priors::open(const std::string& hash) {
  std::unique_lock lock(mutex_);
  if (auto prior = reuse(hash)) return prior;
  lock.unlock();
  auto made = style::make_prior(skeleton_, wire::decode_style(assets_.kept_asset(hash)));

  lock.lock();
  if (auto prior = reuse(hash)) return prior;  // Another thread was quicker.
  kept_.emplace_front(hash, made);
  if (kept_.size() > kPriorsKept) kept_.pop_back();
  return made;
}

std::shared_ptr<const style::Prior> Priors::reuse(const std::string& hash) {
  const auto found = std::ranges::find(kept_, hash, &Entry::first);
  if (found == kept_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  return found->second;
}

}  // namespace rigcast::state
