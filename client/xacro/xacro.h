#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "client/transfer.h"

// xacro evaluates Python, so it runs only on a client, and only for a file that the user named.
namespace rigcast::client {

// `options`, set to run xacro on `file` if that ends in .xacro. Refuses arguments for any other.
FileOptions with_xacro(FileOptions options, const std::filesystem::path& file,
                       std::vector<std::string> arguments);

// The name of a file's rig: "arm" for arm.urdf, and also for arm.urdf.xacro.
std::string default_rig_name(const std::filesystem::path& file);

struct XacroOutput {
  std::string text;
  std::string warning;  // What it wrote to standard error, on one line. Or empty.
};

// Runs the xacro on PATH, without a shell. Where there is none, a file that needs no expanding is
// returned as it is. Throws Error if xacro is needed and absent, or fails.
XacroOutput run_xacro(const XacroFile& file, const std::stop_token& stop);

}  // namespace rigcast::client
