#include "server/store/common/asset_reader.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <memory>

#include "common/base/error.h"
#include "server/store/common/patch.h"

namespace rigcast::store {
namespace {

class Sha256 {
 public:
  Sha256() {
    if (!context_ || EVP_DigestInit(context_.get(), EVP_sha256()) != 1) throw std::bad_alloc();
  }

  void add(std::string_view bytes) { EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()); }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_DigestFinal(context_.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

[[noreturn]] void fail_for_unknown_asset(std::string_view hash) {
  fail(ErrorCode::kNotFound, "no asset '{}' is stored", hash);
}

}  // namespace

std::string sha256_of(std::string_view bytes) {
  Sha256 sum;
  sum.add(bytes);
  return sum.finish();
}

void fail_for_damaged_asset(std::string_view hash) {
  fail(ErrorCode::kDataLoss, "asset '{}' is damaged", hash);
}

std::vector<AssetRow> AssetReader::lineage(std::string_view hash) const {
  std::vector<AssetRow> rows;
  for (std::optional<AssetRow> row = find(hash); row; row = find(rows.back().base)) {
    // Generations fall towards the whole one, so this cannot go round in a circle.
    if (!rows.empty() && row->generation >= rows.back().generation) break;
    rows.push_back(*std::move(row));
    if (rows.back().base.empty()) return rows;
  }
  // The collector may have taken it meanwhile.
  if (rows.empty() || !find(hash)) fail_for_unknown_asset(hash);
  fail_for_damaged_asset(hash);
}

void AssetReader::read_chunks(const AssetRow& row, const journal::AssetStore::Sink& sink) const {
  Sha256 sum;
  for (std::int64_t start = 0; start < row.stored_size; start += kChunkBytes) {
    const std::string chunk = tables_.chunk(row.hash, start);
    if (chunk.empty()) {
      if (!find(row.hash)) fail_for_unknown_asset(row.hash);
      break;
    }
    sum.add(chunk);
    sink(chunk);
  }
  if (sum.finish() != (row.base.empty() ? row.hash : row.patch_hash))
    fail_for_damaged_asset(row.hash);
}

std::string AssetReader::stored_bytes(const AssetRow& row) const {
  std::string bytes;
  bytes.reserve(row.stored_size);
  read_chunks(row, [&](std::string_view chunk) { bytes += chunk; });
  return bytes;
}

std::string AssetReader::whole(std::string_view hash) const {
  const std::vector<AssetRow> rows = lineage(hash);
  std::string bytes = stored_bytes(rows.back());
  for (auto row = rows.rbegin() + 1; row != rows.rend(); ++row) {
    std::optional<std::string> patched = apply_patch(bytes, stored_bytes(*row), row->size);
    if (!patched) fail_for_damaged_asset(row->hash);
    bytes = *std::move(patched);
  }
  if (rows.size() > 1 && sha256_of(bytes) != hash) fail_for_damaged_asset(hash);
  return bytes;
}

void AssetReader::stream(std::string_view hash, const journal::AssetStore::Sink& sink) const {
  const std::optional<AssetRow> row = find(hash);
  if (row && row->base.empty() && std::cmp_greater(row->size, kChunkBytes)) {
    // Read twice, so that none of a damaged asset is sent and yet a slow client holds one chunk.
    read_chunks(*row, [](std::string_view) {});
    return read_chunks(*row, sink);
  }
  const std::string bytes = whole(hash);
  for (std::size_t start = 0; start < bytes.size(); start += kChunkBytes) {
    sink(std::string_view(bytes).substr(start, kChunkBytes));
  }
}

bool AssetReader::is_sound(std::string_view hash, std::set<std::string>& sound) const {
  try {
    const std::vector<AssetRow> rows = lineage(hash);
    for (const AssetRow& row : rows) {
      if (sound.contains(row.hash)) continue;
      read_chunks(row, [](std::string_view) {});
      sound.insert(row.hash);
    }
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss && error.code() != ErrorCode::kNotFound) throw;
    return false;
  }
}

}  // namespace rigcast::store
