#include "common/base/address.h"

#include <gtest/gtest.h>

namespace rigcast {
namespace {

TEST(Addresses, SplitIntoHostAndPort) {
  const Address named = parse_address("example.org:65535").value();
  EXPECT_EQ(named.bare_host(), "example.org");
  EXPECT_EQ(named.port, 65535);
  const Address numbered = parse_address("[::1]:0").value();
  EXPECT_EQ(numbered.host, "[::1]");
  EXPECT_EQ(numbered.bare_host(), "::1");
  EXPECT_EQ(numbered.port, 0);
}

TEST(Addresses, NeedBothAndAPortInRange) {
  for (const char* text : {"", "a", "7410", ":1", "a:", "a:65536", "a:-1", "a:1,2", "[::1]"}) {
    EXPECT_FALSE(parse_address(text).has_value()) << text;
  }
}

}  // namespace
}  // namespace rigcast
