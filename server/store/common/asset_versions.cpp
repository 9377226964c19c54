#include "server/store/common/asset_versions.h"

#include <algorithm>

#include "server/store/common/patch.h"

namespace rigcast::store {
namespace {

// Below this a patch saves less than its row takes.
constexpr std::size_t kMinPatchedBytes = 1024;

// Most versions are patched from the one before. Every 16th goes back 16, every 256th 256, and so
// on. So reading version n applies at most 15 patches for each hexadecimal digit of n, and each
// change is stored once for each digit.
std::int64_t base_generation(std::int64_t generation) {
  constexpr std::int64_t kRadix = 16;
  std::int64_t step = 1;
  while (generation % (step * kRadix) == 0) step *= kRadix;
  return generation - step;
}

// Damage to a version that is stored whole reaches all that are patched from it. So a new whole one
// begins once they have taken as much room as it does, which at most doubles their cost.
bool is_due_whole(const std::vector<AssetRow>& lineage) {
  constexpr std::int64_t kBytesForEachVersion = 512;
  std::int64_t bytes = lineage.front().generation * kBytesForEachVersion;
  for (const AssetRow& row : lineage) bytes += row.base.empty() ? 0 : row.stored_size;
  return bytes >= lineage.back().size;
}

std::optional<std::string> patch_for(const AssetReader& reader, const Meter& meter, AssetRow& row,
                                     std::string_view bytes, std::string_view earlier) {
  if (earlier.empty() || bytes.size() < kMinPatchedBytes) return std::nullopt;
  try {
    const std::vector<AssetRow> lineage = reader.lineage(earlier);
    if (is_due_whole(lineage)) return std::nullopt;
    row.generation = lineage.front().generation + 1;
    row.base = std::ranges::find_if(lineage, [&](const AssetRow& each) {
                 return each.generation <= base_generation(row.generation);
               })->hash;
    std::optional<std::string> patch = make_patch(reader.whole(row.base), bytes);
    if (patch) {
      row.stored_size = std::ssize(*patch);
      row.patch_hash = sha256_of(*patch);
    }
    return patch;
  } catch (const Error& error) {
    meter.note(error);
    return std::nullopt;
  }
}

}  // namespace

void write_version(const AssetVersion& version, const AssetReader& reader, const Meter& meter,
                   const WriteAsset& write) {
  const auto& [hash, bytes, earlier, is_stored] = version;
  const AssetRow whole{std::string(hash), std::ssize(bytes), std::ssize(bytes)};
  if (is_stored) {
    std::set<std::string> sound;
    write(whole, bytes, /*replaces=*/!reader.is_sound(hash, sound));
    return;
  }
  AssetRow patched = whole;
  const std::optional<std::string> patch = patch_for(reader, meter, patched, bytes, earlier);
  if (!patch || !write(patched, *patch, /*replaces=*/false))
    write(whole, bytes, /*replaces=*/false);
}

}  // namespace rigcast::store
