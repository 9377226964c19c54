#include "common/formats/bvh/parser.h"

#include <algorithm>
#include <cmath>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats {
namespace {

// The length of the number with which `text` starts. Exporters that print in columns of a fixed
// width leave no space before a long negative number, as in "0.0-7.5".
std::size_t bvh_number_length(std::string_view text) {
  constexpr std::string_view kEnds = " \t\v\f{}";
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool follows_digits = text[i - 1] == '.' || (text[i - 1] >= '0' && text[i - 1] <= '9');
    if (text[i] == '-' ? follows_digits : kEnds.find(text[i]) != std::string_view::npos) return i;
  }
  return text.size();
}

// Hands out words across lines, and knows which line it is on.
class BvhCursor {
 public:
  explicit BvhCursor(std::string_view text) : text_(text) {}

  [[nodiscard]] int line_number() const { return line_number_; }

  // Moves on to the next word, if there is one. Lines that begin with '#' are comments.
  bool at_end() {
    line_ = trim(line_);
    while (line_.empty() && !text_.empty()) {
      line_ = trim(take_line(text_));
      ++line_number_;
      if (line_.starts_with('#')) line_ = {};
    }
    return line_.empty();
  }

  // A brace or colon is a word by itself. Empty at the end of the file.
  std::string_view word() {
    if (at_end()) return {};
    const std::size_t end = std::max<std::size_t>(line_.find_first_of(" \t{}:"), 1);
    return take(end);
  }

  bool accept(std::string_view keyword) {
    at_end();
    const std::string_view before = line_;
    if (equal_ignoring_case(word(), keyword)) return true;
    line_ = before;
    return false;
  }

  void expect(std::string_view keyword) {
    if (!accept(keyword)) reject_word(keyword);
  }

  [[noreturn]] void reject_word(std::string_view expected) {
    if (at_end()) refuse("expected {}, but the file ends", expected);
    refuse("expected {}, not {}", expected, excerpt(word()));
  }

  double number() {
    if (at_end()) reject_word("a number");
    return parse_number(take_number());
  }

  // Replaces `words` with those that are left on the line, one for each number.
  void take_row(std::vector<std::string_view>& words) {
    words.clear();
    while (!(line_ = trim(line_)).empty()) words.push_back(take_number());
  }

  // The first line that had numbers run together, or 0.
  [[nodiscard]] int run_together_line() const { return run_together_line_; }

  // What is left of the line, up to any opening brace.
  std::string_view name() { return trim(take(line_.find('{'))); }

 private:
  std::string_view take_number() {
    const std::size_t length = bvh_number_length(line_);
    if (run_together_line_ == 0 && line_.substr(length).starts_with('-')) {
      run_together_line_ = line_number_;
    }
    return take(length);
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = line_.substr(0, length);
    line_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view text_;
  std::string_view line_;
  int line_number_ = 0;
  int run_together_line_ = 0;
};

BvhChannel parse_bvh_channel(BvhCursor& cursor) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "XYZ"[axis]);
    if (cursor.accept(letter + "rotation")) return {Channel::kRotation, axis};
    if (cursor.accept(letter + "position")) return {Channel::kTranslation, axis};
    if (cursor.accept(letter + "scale")) return {Channel::kScale, axis};
  }
  cursor.reject_word("a channel such as Xposition or Zrotation");
}

// From after its keyword to before its children.
void parse_bvh_joint(BvhCursor& cursor, int parent, bool end_site, BvhFile& file) {
  if (file.joints.size() == kMaxNodes) refuse("there are more than {} joints", kMaxNodes);
  BvhJoint joint{.parent = parent, .first_column = file.columns};
  const std::string_view name = cursor.name();
  if (!end_site) {
    joint.name = name;
    std::ranges::replace(joint.name, '\t', ' ');
    if (name.empty()) refuse("the joint has no name");
    if (printable(joint.name) != joint.name) {
      refuse("the name {} is not UTF-8 text; save the file as UTF-8", excerpt(name));
    }
  }
  cursor.expect("{");
  cursor.expect("OFFSET");
  for (double& coordinate : joint.offset) coordinate = cursor.number();
  if (!end_site && cursor.accept("CHANNELS")) {
    const double count = cursor.number();
    if (count < 0 || count > 9 || count != std::floor(count)) {
      refuse("a joint has from 0 to 9 channels, not {}", count);
    }
    for (int i = 0; i < static_cast<int>(count); ++i) {
      joint.channels.push_back(parse_bvh_channel(cursor));
    }
  }
  file.columns += joint.channels.size();
  file.joints.push_back(std::move(joint));
}

void parse_bvh_hierarchy(BvhCursor& cursor, BvhFile& file) {
  cursor.expect("HIERARCHY");
  cursor.expect("ROOT");
  do {
    parse_bvh_joint(cursor, -1, false, file);
    for (int open = static_cast<int>(file.joints.size()) - 1; open >= 0;) {
      if (cursor.accept("}")) {
        open = file.joints[open].parent;
        continue;
      }
      if (file.joints[open].name.empty()) cursor.reject_word("}");
      const bool end_site = cursor.accept("End");
      if (!end_site && !cursor.accept("JOINT")) cursor.reject_word("JOINT, End Site or }");
      parse_bvh_joint(cursor, open, end_site, file);
      open = static_cast<int>(file.joints.size()) - 1;
    }
  } while (cursor.accept("ROOT"));
}

std::size_t tracks_per_row(const BvhFile& file) {
  std::size_t tracks = 0;
  for (const BvhJoint& joint : file.joints) {
    for (const Channel kind : {Channel::kTranslation, Channel::kRotation, Channel::kScale}) {
      tracks += std::ranges::count(joint.channels, kind, &BvhChannel::kind) > 0 ? 1 : 0;
    }
  }
  return tracks;
}

void parse_bvh_rows(BvhCursor& cursor, BvhFile& file) {
  const std::size_t tracks = tracks_per_row(file);
  std::vector<std::string_view> row;
  while (!cursor.at_end()) {
    const int line = cursor.line_number();
    cursor.take_row(row);
    const std::size_t count = row.size();
    if (BvhCursor ahead = cursor; count < file.columns && file.rows > 0 && ahead.at_end()) {
      file.warnings.push_back(
          fmt::format("line {}: the last row is cut short, and left out", line));
      return;
    }
    for (const std::string_view word : row) parse_numbers(word, file.values);
    if (count != file.columns) {
      refuse("the row has {} numbers, but the hierarchy has {} channels", count, file.columns);
    }
    if (++file.rows * tracks > kMaxClipKeys) {
      refuse("the motion has more than {} keys; split the file", kMaxClipKeys);
    }
  }
}

void parse_bvh_motion(BvhCursor& cursor, BvhFile& file) {
  cursor.expect("MOTION");
  cursor.expect("Frames");
  cursor.accept(":");
  const double frames = cursor.number();
  cursor.expect("Frame");
  cursor.expect("Time");
  cursor.accept(":");
  file.frame_time_s = cursor.number();
  const BvhCursor at_frame_time = cursor;
  parse_bvh_rows(cursor, file);
  if (file.rows > 1 && file.frame_time_s <= 0) {
    cursor = at_frame_time;
    refuse("Frame Time must be above 0, not {}", file.frame_time_s);
  }
  if (static_cast<double>(file.rows) != frames && file.columns > 0) {
    file.warnings.push_back(fmt::format(
        "Frames says {}, but there are {} complete rows, which are used", frames, file.rows));
  }
}

}  // namespace

BvhFile parse_bvh(std::string_view text) {
  BvhCursor cursor(text);
  BvhFile file;
  try {
    parse_bvh_hierarchy(cursor, file);
    if (!cursor.at_end()) parse_bvh_motion(cursor, file);
  } catch (const Error& error) {
    refuse("line {}: {}", cursor.line_number(), error.what());
  }
  if (const int line = cursor.run_together_line(); line > 0) {
    file.warnings.push_back(fmt::format(
        "line {}: numbers run together, as in 0.0-7.5; wherever they do, they are read as two",
        line));
  }
  return file;
}

}  // namespace rigcast::formats
