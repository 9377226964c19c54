#pragma once

#include "client/cli/command.h"
#include "client/cli/joints.h"

// For commands that ask about one pose.
namespace rigcast::cli {

inline Parameters moment_parameters() {
  return {{"--clip CLIP", "Start from a moment of this clip, not from the current pose"},
          {"--time SECONDS", "The moment. Default: 0"},
          {"--set JOINT=NUMBERS...", "Suppose this value, as for 'rigcast set'; may be repeated"}};
}

template <class Request>
Request request_for_moment(Invocation& in) {
  in.need("--time", "--clip");
  auto request = in.request<Request>();
  if (in.has("--clip")) request.mutable_clip()->set_name(in.text("--clip"));
  if (in.has("--time")) request.mutable_clip()->set_time(in.number("--time"));
  if (in.has("--set")) RigLayout(in).parse_values(in.texts("--set"), *request.mutable_joints());
  return request;
}

}  // namespace rigcast::cli
