#pragma once

#include <cstdint>
#include <functional>
#include <thread>

#include "common/base/error.h"
#include "server/store/store.h"

// Keeping a store within its limit.
namespace rigcast::store {

// When room is short, only the assets that a load may be about to use keep their grace time.
enum class Urgency { kRoutine, kShortOfRoom };

// By the store's clock, since 1970.
std::int64_t seconds_now(const Options& options);

Error storage_limit_error(std::uint64_t max_bytes);

// A thread that calls `collect` as often as the options say, and logs its failures.
std::jthread collect_regularly(const Options& options,
                               std::function<void(const std::stop_token&)> collect);

}  // namespace rigcast::store
