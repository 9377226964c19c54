#include <gmock/gmock.h>

#include "tests/integration/server/access/guarded_server.h"

namespace rigcast::test {
namespace {

class TlsServer : public GuardedServer {
 protected:
  void make_certificate(const std::string& certificate, const std::string& key) {
    const Finished made =
        run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-subj", "/CN=rigcast", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
             key, "-out", certificate});
    ASSERT_EQ(made.status, 0) << made.err;
  }

  void SetUp() override {
    make_certificate(certificate, key);
    make_certificate(other_certificate, other_key);
  }

  // The data folder is one that is in use, so nothing is ever bound, even if a check is missing.
  [[nodiscard]] std::string complaint(std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {program_path("rigcast-server"), "--data", server.data_dir()});
    const Finished finished = run(flags);
    EXPECT_NE(finished.status, 0);
    EXPECT_EQ(finished.out, "");
    return finished.err;
  }

  const std::string certificate = secrets.path() / "server.crt";
  const std::string key = secrets.path() / "server.key";
  const std::string other_certificate = secrets.path() / "other.crt";
  const std::string other_key = secrets.path() / "other.key";
};

TEST_F(TlsServer, AnotherAddressNeedsTlsAndTokensOrConsent) {
  const auto refused = ::testing::HasSubstr("--insecure");
  const auto allowed = ::testing::HasSubstr("in use by another server");
  const std::string listen = "--listen=0.0.0.0:0";
  EXPECT_THAT(complaint({listen}), refused);
  EXPECT_THAT(complaint({listen, "--tokens", token_file}), refused);
  EXPECT_THAT(complaint({listen, "--tls-cert", certificate, "--tls-key", key}), refused);
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--metrics=0.0.0.0:0"}), refused);
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--web=0.0.0.0:0"}), refused);
  EXPECT_THAT(complaint({"--listen=127.0.0.1:0", "--web=0.0.0.0:0", "--tokens", token_file}),
              refused);
  EXPECT_THAT(complaint({listen, "--insecure"}), allowed);
  EXPECT_THAT(
      complaint({listen, "--tls-cert", certificate, "--tls-key", key, "--tokens", token_file}),
      allowed);
}

TEST_F(TlsServer, BadFilesAreNamedAtTheStart) {
  const std::string listen = "--listen=127.0.0.1:0";
  EXPECT_THAT(complaint({listen, "--tls-cert", certificate, "--tls-key", other_key}),
              ::testing::HasSubstr("other.key"));
  EXPECT_THAT(complaint({listen, "--tls-cert", token_file, "--tls-key", key}),
              ::testing::HasSubstr("certificate"));
  EXPECT_THAT(complaint({listen, "--tls-cert", certificate}), ::testing::HasSubstr("--tls-key"));
  EXPECT_THAT(complaint({listen, "--tokens", secrets.path() / "absent"}),
              ::testing::HasSubstr("token create"));
  EXPECT_THAT(complaint({listen, "--tokens", ""}), ::testing::HasSubstr("--tokens"));
}

TEST_F(TlsServer, ServesOnlyThoseWhoSpeakTlsAndTrustIt) {
  server.restart({"--tokens", token_file, "--tls-cert", certificate, "--tls-key", key});
  const Finished trusting = server.cli({"whoami", "--token", view_token, "--ca-file", certificate});
  EXPECT_EQ(trusting.status, 0) << trusting.err;
  EXPECT_NE(server.cli({"whoami", "--ca-file", certificate}).status, 0);
  EXPECT_NE(server.cli({"whoami", "--token", view_token}).status, 0);
  EXPECT_NE(server.cli({"whoami", "--token", view_token, "--ca-file", other_certificate}).status,
            0);
}

}  // namespace
}  // namespace rigcast::test
