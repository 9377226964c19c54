#pragma once

#include <cstddef>

#include "common/base/error.h"

namespace rigcast::formats {

// Adds up what a file's compressed data says that it holds, so that a file which expands hugely is
// refused before any of it is decoded.
class Expansion {
 public:
  Expansion(std::size_t most_ratio, std::size_t most_bytes)
      : most_ratio_(most_ratio), most_bytes_(most_bytes) {}

  void admit(std::size_t compressed_bytes, std::size_t decoded_bytes) {
    if (decoded_bytes > most_bytes_ - decoded_bytes_) {
      refuse("its compressed data would expand beyond the limit of {} MiB", most_bytes_ >> 20);
    }
    compressed_bytes_ += compressed_bytes;
    decoded_bytes_ += decoded_bytes;
    if (decoded_bytes_ > kAlwaysAllowedBytes + most_ratio_ * compressed_bytes_) {
      refuse("its compressed data would expand more than {} times, from {} bytes to {}",
             most_ratio_, compressed_bytes_, decoded_bytes_);
    }
  }

  [[nodiscard]] std::size_t decoded_bytes() const { return decoded_bytes_; }

 private:
  // A small model may well be all zeros.
  static constexpr std::size_t kAlwaysAllowedBytes = std::size_t{16} << 20;

  std::size_t most_ratio_;
  std::size_t most_bytes_;
  std::size_t compressed_bytes_ = 0;
  std::size_t decoded_bytes_ = 0;
};

}  // namespace rigcast::formats
