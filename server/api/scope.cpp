#include "server/api/scope.h"

#include <google/protobuf/descriptor.h>

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <string_view>
#include <vector>

#include "common/base/text.h"
#include "common/wire/assets.h"
#include "server/api/text.h"

namespace rigcast::api {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// These may name no rig. Each of their handlers keeps to the caller's rigs by itself.
constexpr std::array<std::string_view, 6> kOpenWithoutRig = {
    "WhoAmI", "ListRigs", "ListShares", "RevokeShare", "UploadAsset", "DownloadAsset"};

// The latest uploads of limited tokens. A load names its files soon after it has sent them.
class RecentUploads {
 public:
  void add(const std::string& token_hash, const std::string& hash) {
    constexpr std::size_t kKept = 65'536;
    const std::lock_guard lock(mutex_);
    order_.push_back(keys_.insert(token_hash + hash));
    if (order_.size() <= kKept) return;
    keys_.erase(order_.front());
    order_.pop_front();
  }

  [[nodiscard]] bool has(const access::Caller& caller, const std::string& hash) const {
    const std::lock_guard lock(mutex_);
    return keys_.contains(caller.hash + hash);
  }

 private:
  mutable std::mutex mutex_;
  std::multiset<std::string> keys_;
  std::deque<std::multiset<std::string>::iterator> order_;
};

RecentUploads& recent_uploads() {
  static RecentUploads uploads;
  return uploads;
}

bool last_word_is(const FieldDescriptor& field, std::string_view one, std::string_view many) {
  const std::string_view name = field.name();
  const std::string_view word = name.substr(name.rfind('_') + 1);
  return word == one || word == many;
}

// Calls `visit(field, text, is_top_level)` for each string in the message that is not empty.
template <class Visit>
void for_each_string(const Message& root, Visit visit) {
  std::vector<const Message*> pending = {&root};
  std::vector<const FieldDescriptor*> fields;
  while (!pending.empty()) {
    const Message& message = *pending.back();
    pending.pop_back();
    const google::protobuf::Reflection& values = *message.GetReflection();
    values.ListFields(message, &fields);
    for (const FieldDescriptor* field : fields) {
      const bool nests = field->type() == FieldDescriptor::TYPE_MESSAGE;
      if (!nests && field->type() != FieldDescriptor::TYPE_STRING) continue;
      const bool repeats = field->is_repeated();
      const int count = repeats ? values.FieldSize(message, field) : 1;
      for (int i = 0; i < count; ++i) {
        if (nests) {
          pending.push_back(repeats ? &values.GetRepeatedMessage(message, field, i)
                                    : &values.GetMessage(message, field));
          continue;
        }
        const std::string text = repeats ? values.GetRepeatedString(message, field, i)
                                         : values.GetString(message, field);
        if (!text.empty()) visit(*field, text, &message == &root);
      }
    }
  }
}

bool needs_now(const state::Snapshot& rig, const std::string& hash) {
  if (std::ranges::count(rig.stored.structure->assets, hash) > 0) return true;
  return std::ranges::any_of(*rig.stored.items, [&](const auto& entry) {
    return std::ranges::count(entry.second.assets(), hash) > 0;
  });
}

// A watcher fetches a structure and then its assets, and the rig may be edited meanwhile.
bool needed_lately(state::Registry& registry, const state::Snapshot& rig, const std::string& hash) {
  constexpr int kMaxRevisions = 64;
  constexpr std::size_t kMaxStructures = 8;
  std::vector<std::string> structures;
  int revisions = 0;
  registry.archive().walk_back(rig, rig.revision, [&](const internal::Record& record) {
    const std::string& before = record.backward().structure_hash();
    if (!before.empty()) structures.push_back(before);
    return ++revisions < kMaxRevisions && structures.size() < kMaxStructures;
  });
  return std::ranges::any_of(structures, [&](const std::string& structure) {
    if (structure == hash) return true;
    if (!registry.assets().asset_size(structure)) return false;
    const Rig earlier = wire::decode_structure(registry.assets().asset(structure));
    return wire::asset_hashes(earlier).contains(hash);
  });
}

}  // namespace

void Scope::check_request(const Message& request) {
  if (call_.caller().limits.covers_all_rigs()) return;
  const bool has_own_rig_field = request.GetDescriptor()->FindFieldByName("rig") != nullptr;
  bool names_its_rig = false;
  for_each_string(request, [&](const FieldDescriptor& field, const std::string& text, bool top) {
    if (last_word_is(field, "rig", "rigs")) check_rig(text);
    if (last_word_is(field, "hash", "hashes")) check_asset(text);
    names_its_rig |= field.name() == "rig" && (top || !has_own_rig_field);
  });
  // Leaving the name out is no way round: a load would take it from its file.
  if (std::exchange(is_first_request_, false) && !names_its_rig &&
      std::ranges::count(kOpenWithoutRig, call_.method()) == 0) {
    fail(ErrorCode::kPermissionDenied,
         "this token is limited to some rigs ({}), and this call to {} names none of them",
         brief_list(call_.caller().limits.rigs), call_.method());
  }
}

void Scope::check_rig(const std::string& rig) const {
  const access::Limits& limits = call_.caller().limits;
  if (limits.covers(rig)) return;
  fail(ErrorCode::kPermissionDenied, "this token is limited to some rigs ({}), and '{}' is not one",
       brief_list(limits.rigs), shortened(rig, 256));
}

void Scope::check_asset(const std::string& hash) {
  const access::Caller& caller = call_.caller();
  if (caller.limits.covers_all_rigs() || checked_assets_.contains(hash)) return;
  const auto has_it = [&](const std::string& rig) { return is_asset_of(rig, hash); };
  if (!recent_uploads().has(caller, hash) && !std::ranges::any_of(caller.limits.rigs, has_it)) {
    fail(ErrorCode::kPermissionDenied,
         "asset '{}' belongs to none of this token's rigs; upload it to use it",
         shortened(hash, 64));
  }
  checked_assets_.insert(hash);
}

bool Scope::is_asset_of(const std::string& rig, const std::string& hash) const {
  state::Registry& registry = call_.registry();
  if (reach_ == Reach::kMemory && !registry.loaded().peek(rig)) return false;
  try {
    const std::shared_ptr<const state::Snapshot> now = registry.find(rig);
    return now && (needs_now(*now, hash) ||
                   (reach_ == Reach::kStorage && needed_lately(registry, *now, hash)));
  } catch (const std::runtime_error& error) {
    // One damaged rig must not keep the token from its others.
    if (status_of(error, call_.method()).code != StatusCode::kDataLoss) throw;
    return false;
  }
}

void note_upload(const std::string& token_hash, const std::string& hash) {
  recent_uploads().add(token_hash, hash);
}

void hide_other_rigs(const access::Caller& caller, Status& status) {
  if (status.code != StatusCode::kNotFound) return;
  for (const std::string& rig : caller.limits.rigs) {
    const std::string bare = fmt::format("no rig '{}'", rig);
    if (status.message.find(bare) != std::string::npos) status.message = bare;
  }
}

}  // namespace rigcast::api
