#include "server/store/common/patch.h"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace rigcast::store {
namespace {

constexpr int kMinWindowLog = 10;
constexpr int kMaxWindowLog = 30;

}  // namespace

std::optional<std::string> make_patch(std::string_view base, std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) return std::nullopt;
  // A match may reach from the end of one version to the start of the other.
  const int window_log = static_cast<int>(std::bit_width(base.size() + bytes.size()));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_windowLog,
                         std::clamp(window_log, kMinWindowLog, kMaxWindowLog));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_refPrefix(context.get(), base.data(), base.size());

  std::string patch(bytes.size() / 2, '\0');
  const std::size_t size =
      ZSTD_compress2(context.get(), patch.data(), patch.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) return std::nullopt;
  patch.resize(size);
  if (apply_patch(base, patch, bytes.size()) != bytes) return std::nullopt;
  return patch;
}

std::optional<std::string> apply_patch(std::string_view base, std::string_view patch,
                                       std::size_t size) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax, kMaxWindowLog);
  ZSTD_DCtx_refPrefix(context.get(), base.data(), base.size());
  std::string bytes(size, '\0');
  if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, patch.data(), patch.size()) != size) {
    return std::nullopt;
  }
  return bytes;
}

}  // namespace rigcast::store
