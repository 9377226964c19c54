#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/client.h"

// Commands are declared as data. Only main.cpp sees CLI11, which is slow to compile.
namespace rigcast::cli {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;
inline constexpr int kExitNotReached = 3;

struct Parameter {
  // As a manual writes it: "RIG", "[NODE]", "[NODE...]", "--flag", "--option VALUE", or
  // "--option VALUE..." for an option that may be repeated.
  std::string syntax;
  std::string help;
};
using Parameters = std::vector<Parameter>;

Parameters operator+(Parameters first, const Parameters& second);

// RIG.
Parameters rig_parameter();
// --expected-revision and --request-id.
Parameters change_parameters();

struct Argument {
  std::string name;  // "RIG" or "--option".
  std::string value;
};

// One run of a command: what was typed, and the connection.
class Invocation {
 public:
  struct Settings {
    client::ConnectOptions connection;
    bool json = false;
    bool degrees = false;
  };

  Invocation(Settings settings, std::vector<Argument> arguments)
      : settings_(std::move(settings)), arguments_(std::move(arguments)) {}

  // In the order typed.
  [[nodiscard]] const std::vector<Argument>& arguments() const { return arguments_; }
  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name) const;  // Empty if not given.
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;
  [[nodiscard]] std::uint64_t count(std::string_view name) const;

  // Refuses `name` if it was given together with any of `others`, or without `other`.
  void exclude(std::string_view name, std::initializer_list<std::string_view> others) const;
  void need(std::string_view name, std::string_view other) const;

  [[nodiscard]] std::string rig() const { return text("RIG"); }
  [[nodiscard]] bool json() const { return settings_.json; }
  // The unit of the angles that are typed and shown in tables.
  [[nodiscard]] double angle_unit_rad() const;

  const client::Client& client();

  // A request with RIG, and whatever change_parameters() gave, filled in.
  template <class Request>
  [[nodiscard]] Request request() const {
    Request request;
    if constexpr (requires { request.set_rig(""); }) request.set_rig(rig());
    if constexpr (requires { request.set_request_id(""); }) {
      request.set_request_id(text("--request-id"));
      if (has("--expected-revision")) request.set_expected_revision(count("--expected-revision"));
    }
    return request;
  }

 private:
  Settings settings_;
  std::vector<Argument> arguments_;
  std::optional<client::Client> client_;
};

struct Command {
  std::string name;  // "list", or "clip add" for one of the group "clip", which comes before it.
  std::string summary;
  Parameters parameters;
  std::vector<std::string> examples;  // Without the leading "rigcast".
  // Returns the exit status, or throws. Empty for a group.
  std::function<int(Invocation&)> run;
};
using Commands = std::vector<Command>;

// One topic a file. main.cpp lists them.
Commands rig_commands();
Commands show_commands();
Commands fk_commands();
Commands ik_commands();
Commands collision_commands();
Commands plan_commands();
Commands body_commands();
Commands mesh_commands();
Commands pose_commands();
Commands watch_commands();
Commands drag_commands();
Commands stream_commands();
Commands marker_commands();
Commands pin_commands();
Commands history_commands();
Commands clip_commands();
Commands style_commands();
Commands node_commands();
Commands edit_commands();
Commands joint_commands();
Commands export_commands();
Commands share_commands();
Commands admin_commands();
Commands server_commands();

}  // namespace rigcast::cli
