#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/files/upload.h"
#include "common/formats/import_options.h"

namespace rigcast::formats {

inline constexpr std::size_t kMaxImportFiles = 10'000;
inline constexpr std::size_t kMaxWarnings = 200;

// The one name of the file that `reference` means when it stands in the file `referrer`.
std::string resolve_name(std::string_view referrer, std::string_view reference);

// The files of one import, with what it has found lacking and what it has to warn of.
class Sources {
 public:
  explicit Sources(const files::Upload& upload, const ImportOptions& options = {})
      : upload_(upload), options_(options) {}

  [[nodiscard]] const ImportOptions& options() const { return options_; }

  // Each returns null for a file that is yet to be asked for, and notes it as needed. For one that
  // the client could not send, require() throws, and want() warns and returns null.
  // `kind` is what messages call it.
  const std::string* require(const std::string& name, std::string_view kind);
  const std::string* want(const std::string& name, std::string_view kind);

  // `reference` itself, unless it is a place on its author's Windows disk, and its file is known
  // not to lie beside `referrer`. Then it is the path without the drive, which may end in a
  // package's.
  [[nodiscard]] std::string reference_to_try(std::string_view referrer,
                                             std::string_view reference) const;

  void warn(std::string_view message);

  [[nodiscard]] std::vector<std::string> needed() const { return {needed_.begin(), needed_.end()}; }
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  const files::Upload& upload_;
  ImportOptions options_;
  std::set<std::string> needed_;
  std::vector<std::string> warnings_;
  std::size_t warnings_left_out_ = 0;
};

}  // namespace rigcast::formats
