// The input is a URDF file, all of whose meshes are missing.

#include <cstdint>
#include <string>

#include "importing.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  rigcast::fuzz::import_and_exercise("fuzz.urdf", {{"fuzz.urdf", input}});
  return 0;
}
