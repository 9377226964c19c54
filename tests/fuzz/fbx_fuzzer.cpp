// Any bytes are either refused with an Error, or make a rig that can be posed.

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "common/base/error.h"
#include "common/formats/fbx/read.h"
#include "exercise.h"

namespace {

// Plays a client that has none of the textures.
rigcast::Rig read_without_textures(std::string_view bytes) {
  rigcast::files::Upload upload;
  while (true) {
    rigcast::formats::Sources sources(upload);
    std::optional<rigcast::Rig> rig = rigcast::formats::read_fbx("fuzz.fbx", bytes, sources);
    if (rig) return std::move(*rig);
    rigcast::fuzz::require(!sources.needed().empty());
    for (const std::string& name : sources.needed()) upload.missing[name] = {};
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<rigcast::Skeleton> skeleton;
  try {
    skeleton = rigcast::compile(read_without_textures({reinterpret_cast<const char*>(data), size}));
  } catch (const rigcast::Error&) {
    return 0;
  }
  rigcast::fuzz::exercise(*skeleton);
  return 0;
}
