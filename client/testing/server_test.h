#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "client/client.h"
#include "client/private_server.h"

namespace rigcast::testing {

// $RIGCAST_SERVER_PROGRAM, else the server that was installed with this header, else one on PATH.
inline std::filesystem::path server_program() {
  const char* chosen = std::getenv("RIGCAST_SERVER_PROGRAM");
  if (chosen != nullptr && *chosen != '\0') return chosen;
#ifdef RIGCAST_INSTALLED_SERVER
  return RIGCAST_INSTALLED_SERVER;
#else
  return "rigcast-server";
#endif
}

// A GoogleTest fixture that gives each test a real server of its own:
//
//   struct Arm : rigcast::testing::ServerTest {
//     Arm() : ServerTest({"models/arm.urdf"}) {}
//   };
//   TEST_F(Arm, Reaches) { client().call<rigcast::v1::SolveIkResponse>(request); }
class ServerTest : public ::testing::Test {
 protected:
  // `arguments` are the server's flags, and the FILEs that it starts with.
  explicit ServerTest(const std::vector<std::string>& arguments = {})
      : server_(server_program(), arguments) {}

  // HOST:PORT, for code under test that makes its own connection.
  [[nodiscard]] const std::string& address() const { return server_.address(); }
  [[nodiscard]] const ::rigcast::client::Client& client() const { return client_; }

 private:
  static ::rigcast::client::Client connect(const std::string& address) {
    ::rigcast::client::ConnectOptions options;
    options.server = address;
    return ::rigcast::client::Client(options);
  }

  ::rigcast::client::PrivateServer server_;
  ::rigcast::client::Client client_ = connect(server_.address());
};

}  // namespace rigcast::testing
