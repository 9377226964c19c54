#include "server/store/common/backup.h"

#include <algorithm>

#include "common/base/error.h"
#include "server/store/common/asset_reader.h"

namespace rigcast::store {

std::unique_lock<std::mutex> sole_backup(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) {
    fail(ErrorCode::kResourceExhausted, "another backup is being taken; try again when it is done");
  }
  return lock;
}

std::unique_lock<std::mutex> sole_verification(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock) {
    fail(ErrorCode::kResourceExhausted,
         "the storage is being verified; try again when that is done");
  }
  return lock;
}

void send_backup(std::istream& copy, const std::vector<journal::Damage>& damage,
                 const journal::BackupSource::BackupSink& sink) {
  const std::streamoff size = copy.tellg();
  copy.seekg(0);
  std::string chunk;
  for (std::streamoff sent = 0; copy && sent < size; sent += std::ssize(chunk)) {
    chunk.resize(std::min<std::size_t>(kChunkBytes, size - sent));
    if (copy.read(chunk.data(), std::ssize(chunk))) {
      sink(chunk, size);
    }
  }
  if (!copy) {
    fail(ErrorCode::kUnavailable, "the server could not read the copy that it made");
  }
  if (!damage.empty()) {
    fail(ErrorCode::kDataLoss,
         "the server's data is damaged, and so is its copy: {}{}; 'rigcast verify' lists all that "
         "is",
         describe(damage.front()),
         damage.size() > 1 ? fmt::format(", and {} more", damage.size() - 1) : "");
  }
}

}  // namespace rigcast::store
