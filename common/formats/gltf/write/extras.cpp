#include "common/formats/gltf/write/extras.h"

#include <cstdint>
#include <cstring>
#include <utility>

#include "common/formats/gltf/json.h"

namespace rigcast::formats {
namespace {

// A GLB starts with its magic, version and length, then the JSON chunk's length, type and text.
constexpr std::size_t kGlbLengthAt = 8;
constexpr std::size_t kJsonLengthAt = 12;
constexpr std::size_t kJsonAt = 20;

// A primitive, the deepest owner of extras, is this far inside the file.
constexpr int kOwnerDepth = 5;

void set_glb_length(std::string& glb, std::size_t at, std::size_t length) {
  const auto word = static_cast<std::uint32_t>(length);
  std::memcpy(&glb[at], &word, sizeof word);
}

}  // namespace

void GlbExtras::add(std::string place, const std::string& text, const std::string& owner) {
  if (text.empty()) return;
  job_.check(bytes_ += text.size());
  entries_.push_back({std::move(place), text, owner});
}

void GlbExtras::insert_into(std::string& glb) const {
  if (entries_.empty()) return;
  std::uint32_t old_length = 0;
  std::memcpy(&old_length, &glb[kJsonLengthAt], sizeof old_length);
  Json root = Json::parse(std::string_view(glb).substr(kJsonAt, old_length));
  for (const auto& [place, text, owner] : entries_) {
    Json given = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (given.is_discarded() || json_depth(given) > kMaxJsonDepth - kOwnerDepth) {
      job_.warn_of("extras that are not JSON, or are nested too deeply, are left out", owner);
      continue;
    }
    Json& extras = root[Json::json_pointer(place + "/extras")];
    if (extras.is_null()) {
      extras = std::move(given);
    } else if (given.is_object()) {
      extras.insert(given.cbegin(), given.cend());
    } else {
      job_.warn_of("extras that are not an object make way for the names of morph targets", owner);
    }
  }
  std::string json = root.dump();
  json.resize((json.size() + 3) / 4 * 4, ' ');
  glb.replace(kJsonAt, old_length, json);
  set_glb_length(glb, kJsonLengthAt, json.size());
  set_glb_length(glb, kGlbLengthAt, glb.size());
}

}  // namespace rigcast::formats
