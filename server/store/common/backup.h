#pragma once

#include <cstdint>
#include <istream>
#include <mutex>
#include <vector>

#include "server/store/backup_source.h"

namespace rigcast::store {

// Leaves room for the writes that go on while the copy is made.
inline constexpr std::uint64_t kBackupHeadroomBytes = std::uint64_t{64} << 20;

// Each reads the whole store, so a second is refused while the first runs.
std::unique_lock<std::mutex> sole_backup(std::mutex& mutex);
std::unique_lock<std::mutex> sole_verification(std::mutex& mutex);

// Passes a file, opened at its end, to the sink. Then fails with kDataLoss if there is any damage.
void send_backup(std::istream& copy, const std::vector<journal::Damage>& damage,
                 const journal::BackupSource::BackupSink& sink);

}  // namespace rigcast::store
