// Any bytes are either refused with an Error, or make a rig that can be posed.

#include <cstdint>
#include <optional>

#include "common/base/error.h"
#include "common/formats/bvh/read.h"
#include "exercise.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const rigcast::files::Upload upload;
  rigcast::formats::Sources sources(upload);
  std::optional<rigcast::Skeleton> skeleton;
  try {
    skeleton = rigcast::compile(rigcast::formats::read_bvh(
        "fuzz.bvh", {reinterpret_cast<const char*>(data), size}, sources));
  } catch (const rigcast::Error&) {
    return 0;
  }
  rigcast::fuzz::exercise(*skeleton);
  return 0;
}
