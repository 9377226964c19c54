#pragma once

#include <filesystem>
#include <string>

#include "tests/support/paths.h"

namespace rigcast::test {

// Its link "tip" is at the argument "tip", or else at 0 0 1.
inline constexpr const char* kXacroPost = R"xml(<robot name="post" xmlns:xacro="x">
  <link name="base"/><link name="tip"/>
  <joint name="j" type="fixed"><parent link="base"/><child link="tip"/><origin xyz="$(arg tip)"/></joint>
</robot>)xml";

// A stand-in for xacro, in a folder of its own. It knows the arguments "tip", "say" and "status".
class StandInXacro {
 public:
  StandInXacro() {
    const auto program = folder_.write("xacro", R"sh(#!/bin/sh
file=$1 tip='0 0 1' status=0
: >"$0.ran"
for word; do
  case $word in
    tip:=*) tip=${word#*:=} ;;
    say:=*) printf '%s\n' "${word#*:=}" >&2 ;;
    status:=*) status=${word#*:=} ;;
  esac
done
sed "s/[$](arg tip)/$tip/" "$file"
exit "$status"
)sh");
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  }

  // A value for PATH under which it is found.
  [[nodiscard]] std::string search_path() const {
    return folder_.path().string() + ":/usr/bin:/bin";
  }
  [[nodiscard]] bool has_run() const {
    return std::filesystem::exists(folder_.path() / "xacro.ran");
  }

 private:
  TempDir folder_;
};

}  // namespace rigcast::test
