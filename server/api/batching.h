#pragma once

#include <cstddef>
#include <functional>

namespace rigcast::api {

// docs/limits.md lists these for users.
inline constexpr std::size_t kMaxBatchRows = 100'000;
inline constexpr std::size_t kMaxRunningBatches = 64;

// Throws, saying how many rows would fit, unless the reply does.
void require_rows_fit(std::size_t rows, std::size_t bytes_per_row, std::size_t other_bytes);

// Works through rows [first, first + count), and polls `stopped` if that takes long.
using RowWorker =
    std::function<void(std::size_t first, std::size_t count, const std::function<bool()>& stopped)>;

enum class RowOrder {
  kAny,         // Slices are shared out among the cores.
  kInSequence,  // One worker gets all rows at once.
};

// Runs a batch on threads of lower priority, so that interactive calls go first, and returns when
// it is done. Each thread makes a worker of its own. Throws what the first slice to fail threw, or
// kCancelled soon after `cancelled`, which only the calling thread asks, turns true.
void run_batch(std::size_t rows, RowOrder order, const std::function<bool()>& cancelled,
               const std::function<RowWorker()>& make_worker);

// Runs one long piece of work on such a thread. It is to poll `stopped`, and throw if that is true.
void run_in_background(const std::function<bool()>& cancelled,
                       const std::function<void(const std::function<bool()>& stopped)>& work);

}  // namespace rigcast::api
