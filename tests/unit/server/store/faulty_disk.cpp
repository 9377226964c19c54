#include "tests/unit/server/store/faulty_disk.h"

#include <fstream>
#include <new>

namespace rigcast::test {
namespace {

// Where SQLite's callbacks find their object.
FaultyDisk* current_disk = nullptr;

}  // namespace

// Lies just after the real file object, in the same allocation.
struct FaultyDisk::File {
  const sqlite3_io_methods* real;
  sqlite3_io_methods patched;
  const char* name;
};

FaultyDisk::FaultyDisk() : real_(sqlite3_vfs_find(nullptr)), vfs_(*real_) {
  current_disk = this;
  vfs_.zName = "faulty";
  vfs_.szOsFile += sizeof(File);
  vfs_.xOpen = open;
  sqlite3_vfs_register(&vfs_, 1);
}

FaultyDisk::~FaultyDisk() {
  sqlite3_vfs_unregister(&vfs_);
  sqlite3_vfs_register(real_, 1);
  current_disk = nullptr;
}

void FaultyDisk::fail(Fault fault, int first, int count) {
  fault_ = fault;
  first_ = first;
  count_ = count;
}

void FaultyDisk::save_synced(const std::filesystem::path& folder) const {
  for (const auto& [file, content] : synced_) {
    if (std::filesystem::exists(file)) {
      std::ofstream(folder / file.filename(), std::ios::binary) << content;
    }
  }
}

int FaultyDisk::next_outcome(int broken_code) {
  if (before_operation) {
    before_operation();
  }
  const int index = operations_++;
  if (index < first_ || index - first_ >= count_) {
    return SQLITE_OK;
  }
  return fault_ == Fault::kFull ? SQLITE_FULL : broken_code;
}

FaultyDisk::File& FaultyDisk::added_to(sqlite3_file* file) {
  return *reinterpret_cast<File*>(reinterpret_cast<char*>(file) + current_disk->real_->szOsFile);
}

int FaultyDisk::open(sqlite3_vfs* /*vfs*/, const char* name, sqlite3_file* file, int flags,
                     int* out) {
  const int code = current_disk->real_->xOpen(current_disk->real_, name, file, flags, out);
  if (code == SQLITE_OK) {
    File& added = *new (&added_to(file)) File{file->pMethods, *file->pMethods, name};
    added.patched.xWrite = write;
    added.patched.xTruncate = truncate;
    added.patched.xSync = sync;
    file->pMethods = &added.patched;
  }
  return code;
}

int FaultyDisk::write(sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
  const int fault = current_disk->next_outcome(SQLITE_IOERR_WRITE);
  const int code =
      added_to(file).real->xWrite(file, data, fault == SQLITE_OK ? size : size / 2, offset);
  return fault == SQLITE_OK ? code : fault;
}

int FaultyDisk::truncate(sqlite3_file* file, sqlite3_int64 size) {
  const int fault = current_disk->next_outcome(SQLITE_IOERR_TRUNCATE);
  return fault == SQLITE_OK ? added_to(file).real->xTruncate(file, size) : fault;
}

// Takes a copy in place of a real sync, which would only slow the tests.
int FaultyDisk::sync(sqlite3_file* file, int /*flags*/) {
  const int fault = current_disk->next_outcome(SQLITE_IOERR_FSYNC);
  if (fault != SQLITE_OK) {
    return fault;
  }
  const File& added = added_to(file);
  sqlite3_int64 size = 0;
  added.real->xFileSize(file, &size);
  std::string& content = current_disk->synced_[added.name];
  content.resize(size);
  return size == 0 ? SQLITE_OK : added.real->xRead(file, content.data(), static_cast<int>(size), 0);
}

}  // namespace rigcast::test
