#include "server/access/exposure.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"

namespace rigcast::access {
namespace {

TEST(Exposure, OnlyPlainLoopbackAddressesCountAsLoopback) {
  for (const char* address : {"127.0.0.1:7410", "127.3.2.1:0", "localhost:1", "[::1]:7410"}) {
    EXPECT_TRUE(is_loopback(address)) << address;
  }
  for (const char* address :
       {"0.0.0.0:1", "[::]:1", ":1", "7410", "192.0.2.1:1", "127.0.0.1.example.org:1",
        "localhost.example.org:1", "127.0.0.1:1,0.0.0.0:2", "127.0.0.1:1,2", "127.0.0.1"}) {
    EXPECT_FALSE(is_loopback(address)) << address;
  }
}

TEST(Exposure, ANetworkNeedsBothTlsAndTokensOrConsent) {
  EXPECT_NO_THROW(check_exposure({.listen = "127.0.0.1:0"}));
  EXPECT_NO_THROW(check_exposure({.listen = "0.0.0.0:0", .tls = true, .tokens = true}));
  EXPECT_NO_THROW(check_exposure({.listen = "0.0.0.0:0", .insecure = true}));
  EXPECT_REFUSED(check_exposure({.listen = "0.0.0.0:0", .tls = true}), "--insecure");
  EXPECT_REFUSED(check_exposure({.listen = "0.0.0.0:0", .tokens = true}), "--insecure");
  EXPECT_REFUSED(
      check_exposure({.listen = "[::1]:0", .metrics = "0.0.0.0:0", .tls = true, .tokens = true}),
      "metrics");
}

}  // namespace
}  // namespace rigcast::access
