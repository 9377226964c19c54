#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <map>

#include "client/cli/command.h"
#include "client/cli/flags/animation.h"
#include "client/cli/output/output.h"
#include "client/connection_flags.h"

namespace rigcast::cli {
namespace {

constexpr const char* kOverview = R"(Examples:
  rigcast load examples/arm.rig
  rigcast show arm
  rigcast ik arm tool --position 0.4,0.1,0.3 --apply
  rigcast ik --help

Exit status: 0 done, 1 failed, 2 bad usage, 3 a goal was not reached, or a pose is not known to be free.)";

Commands all_commands() {
  Commands all;
  for (const auto topic :
       {rig_commands,       show_commands,     fk_commands,           ik_commands,
        collision_commands, plan_commands,     pose_commands,         watch_commands,
        drag_commands,      stream_commands,   marker_commands,       pin_commands,
        history_commands,   clip_commands,     clip_editing_commands, key_commands,
        recording_commands, playback_commands, bake_commands,         body_commands,
        style_commands,     mesh_commands,     node_commands,         joint_commands,
        edit_commands,      export_commands,   share_commands,        admin_commands,
        server_commands}) {
    for (Command& command : topic()) all.push_back(std::move(command));
  }
  return all;
}

void declare(CLI::App& app, const Parameter& parameter) {
  std::string syntax = parameter.syntax;
  const bool optional = syntax.starts_with('[');
  if (optional) syntax = syntax.substr(1, syntax.size() - 2);
  const bool repeats = syntax.ends_with("...");
  if (repeats) syntax.resize(syntax.size() - 3);
  const auto space = syntax.find(' ');

  if (!syntax.starts_with("--")) {
    CLI::Option* positional = app.add_option(syntax)->description(parameter.help);
    positional->required(!optional);
    if (repeats) positional->expected(1, -1)->allow_extra_args();
  } else if (space == std::string::npos) {
    app.add_flag(syntax)->description(parameter.help)->disable_flag_override();
  } else {
    CLI::Option* option = app.add_option(syntax.substr(0, space))->description(parameter.help);
    option->type_name(syntax.substr(space + 1));
    if (repeats) option->take_all();
  }
}

CLI::App& declare(CLI::App& root, const Command& command) {
  const auto space = command.name.find(' ');
  CLI::App& parent =
      space == std::string::npos ? root : *root.get_subcommand(command.name.substr(0, space));
  CLI::App& app = *parent.add_subcommand(command.name.substr(space + 1), command.summary);
  app.group("Commands");
  for (const Parameter& parameter : command.parameters) declare(app, parameter);
  std::string footer = command.examples.empty() ? "" : "Examples:\n";
  for (const std::string& example : command.examples) footer += "  rigcast " + example + "\n";
  app.footer(footer + "\nFor --json, --degrees and the connection flags see 'rigcast --help'.");
  return app;
}

std::vector<Argument> arguments_of(const CLI::App& app) {
  std::vector<Argument> arguments;
  std::map<const CLI::Option*, std::size_t> used;
  for (const CLI::Option* option : app.parse_order()) {
    arguments.push_back({option->get_name(), option->results().at(used[option]++)});
  }
  return arguments;
}

int run_program(int argc, char** argv) {
  CLI::App root("Poses and inspects the rigs on a rigcast server.", "rigcast");
  root.set_version_flag("--version", "rigcast " RIGCAST_VERSION);
  root.footer(kOverview)->fallthrough()->require_subcommand(0, 1);
  root.get_formatter()->label("SUBCOMMAND", "COMMAND");
  Invocation::Settings settings;
  root.add_flag("--json", settings.json, "Print the API's replies as JSON, in radians");
  root.add_flag("--degrees", settings.degrees, "Type and show angles in degrees, not radians");
  client::add_connection_flags(root, settings.connection);

  const Commands commands = all_commands();
  std::map<const CLI::App*, const Command*> command_of;
  for (const Command& command : commands) command_of[&declare(root, command)] = &command;
  try {
    root.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return root.exit(error) == 0 ? 0 : kExitUsage;
  }

  const CLI::App* chosen = &root;
  while (!chosen->get_subcommands().empty()) chosen = chosen->get_subcommands().front();
  if (chosen == &root || !command_of[chosen]->run) {
    fmt::print(stderr, "{}", root.help());
    return kExitUsage;
  }
  Invocation invocation(settings, arguments_of(*chosen));
  const int status = command_of[chosen]->run(invocation);
  flush_output();
  return status;
}

}  // namespace
}  // namespace rigcast::cli

int main(int argc, char** argv) {
  try {
    return rigcast::cli::run_program(argc, argv);
  } catch (const std::exception& error) {
    rigcast::cli::print_note(error.what());
    return rigcast::cli::kExitFailure;
  }
}
