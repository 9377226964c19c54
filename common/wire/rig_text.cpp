#include "common/wire/rig_text.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

#include "common/base/error.h"
#include "common/wire/rig.h"
#include "common/wire/start_pose.h"

namespace rigcast::wire {
namespace {

class FirstError : public google::protobuf::io::ErrorCollector {
 public:
  void AddError(int line, int column, const std::string& message) override {
    if (text_.empty()) text_ = fmt::format("line {}, column {}: {}", line + 1, column + 1, message);
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// Returns the first error, or "".
std::string parse_text(std::string_view text, bool skip_unknown_fields, v1::Rig& out) {
  FirstError error;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&error);
  parser.AllowUnknownField(skip_unknown_fields);
  parser.SetRecursionLimit(32);
  google::protobuf::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
  parser.Parse(&stream, &out);
  return error.text();
}

}  // namespace

Rig parse_rig_text(std::string_view text) {
  StartPose start_pose;
  return parse_rig_text(text, start_pose);
}

Rig parse_rig_text(std::string_view text, StartPose& start_pose) {
  v1::Rig message;
  const std::string error = parse_text(text, /*skip_unknown_fields=*/false, message);
  if (error.empty()) {
    start_pose = start_pose_of(message);
    return read(message);
  }

  // A file of a later version fails on a field that is new; its version is the better message.
  parse_text(text, /*skip_unknown_fields=*/true, message);
  require_known_version(message);
  refuse("{}", error);
}

std::string print_rig_text(const Rig& rig) { return print_rig_text(rig, {}); }

std::string print_rig_text(const Rig& rig, const StartPose& start_pose) {
  Rig printed = rig;
  for_each_asset(printed, [](auto& asset) {
    if (!asset.file.empty()) asset.hash.clear();
  });
  for_each_graph(printed, [](Graph& graph) {
    for (Clip& clip : graph.clips) {
      if (clip.motion.data) clip.motion.hash.clear();
    }
  });
  v1::Rig message;
  write(printed, message);
  *message.mutable_pose() = start_pose.joints;
  message.mutable_deformations()->Assign(start_pose.deformations.begin(),
                                         start_pose.deformations.end());

  google::protobuf::TextFormat::Printer printer;
  printer.SetUseShortRepeatedPrimitives(true);
  printer.SetUseUtf8StringEscaping(true);
  std::string text;
  printer.PrintToString(message, &text);
  return text;
}

}  // namespace rigcast::wire
