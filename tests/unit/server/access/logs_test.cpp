#include "server/logs/logs.h"

#include <gmock/gmock.h>

namespace rigcast::logs {
namespace {

TEST(Logs, TextStaysInsideItsField) {
  ::testing::internal::CaptureStderr();
  info("rig loaded", {{"rig", "é\" level=error\n\x1b[2J\xff{}%v"}, {"revision", 4}});
  write(Level::kDebug, "dropped");
  const std::string line = ::testing::internal::GetCapturedStderr();
  EXPECT_THAT(line, ::testing::ContainsRegex("^time=[-0-9]{10}T[:.0-9]{12}Z level=info event="));
  EXPECT_EQ(line.substr(line.find("event=")),
            R"(event="rig loaded" rig="é\" level=error\n\x1b[2J\xff{}%v" revision=4)"
            "\n");
}

}  // namespace
}  // namespace rigcast::logs
