#include "server/store/common/scratch_folder.h"

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "common/base/error.h"

namespace rigcast::store {

ScratchFolder::ScratchFolder() {
  const char* given = std::getenv("TMPDIR");
  const std::filesystem::path parent = given != nullptr && *given != '\0' ? given : "/tmp";
  std::string pattern = std::filesystem::absolute(parent) / "rigcast-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    fail(ErrorCode::kFailedPrecondition,
         "the server cannot write to '{}' ({}); set TMPDIR to a folder that it can",
         parent.native(), std::generic_category().message(errno));
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace rigcast::store
