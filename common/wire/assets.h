#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "common/model/rig.h"

// A rig as stored and sent: a structure, and the assets that it names by hash.
namespace rigcast::wire {

// Stored forms by their hash.
using Blobs = std::map<std::string, std::string>;

// SHA-256, in lower-case hex.
std::string content_hash(std::string_view bytes);

// Gives a hash to every asset that has data and no hash yet, and returns their stored forms.
Blobs seal(Rig& rig);

// The hashes of the assets that a sealed rig names.
std::set<std::string> asset_hashes(const Rig& rig);

// The serialised Rig message of a sealed rig, without its assets. Equal rigs give equal bytes.
std::string encode_structure(const Rig& rig);

// The assets of the result have hashes but no data; AssetCache::attach() adds it.
Rig decode_structure(std::string_view bytes);

// Decodes each asset once for as long as any rig holds it. Thread-safe.
class AssetCache {
 public:
  // Returns the stored form that has a hash, or throws.
  using Fetch = std::function<std::string(const std::string& hash)>;

  // Gives validated data to every asset that has a hash and no data.
  void attach(Rig& rig, const Fetch& fetch);

 private:
  template <class Data>
  std::shared_ptr<const Data> obtain(const std::string& hash, const Fetch& fetch);

  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<const void>> decoded_;
  std::size_t sweep_at_ = 64;
};

}  // namespace rigcast::wire
