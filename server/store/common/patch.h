#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// One version of an asset in terms of another: a Zstandard frame that has the other as its prefix.
namespace rigcast::store {

// Nothing unless the patch is much smaller than `bytes`, and has been seen to give them back.
std::optional<std::string> make_patch(std::string_view base, std::string_view bytes);

// Nothing unless the result has `size` bytes.
std::optional<std::string> apply_patch(std::string_view base, std::string_view patch,
                                       std::size_t size);

}  // namespace rigcast::store
