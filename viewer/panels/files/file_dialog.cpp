#include "viewer/panels/files/file_dialog.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include "common/files/locate.h"
#include "viewer/panels/widgets/widgets.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {

namespace fs = std::filesystem;

void FileDialog::open(Question question) {
  extensions_ = question.extensions;
  set_name(question.name);
  question_ = std::move(question);
  to_replace_.clear();
  clip_ = {};
  takes_focus_ = true;
  enter(folder_);
}

void FileDialog::set_name(const std::string& name) {
  name_ = {};
  name.copy(name_.data(), name_.size() - 1);
}

bool FileDialog::suits(const std::string& name) const {
  const std::string extension = files::extension_of(name);
  if (!extensions_.empty()) return std::ranges::count(extensions_, extension) > 0;
  return files::is_model_type(name) || (question_->asks_clip && extension == ".csv");
}

bool FileDialog::names_xacro() const { return files::extension_of(name_.data()) == ".xacro"; }

std::vector<std::string> FileDialog::xacro_arguments() const {
  std::vector<std::string> arguments;
  if (!names_xacro()) return arguments;
  std::istringstream typed(xacro_arguments_.data());
  for (std::string word; typed >> word;) {
    // A value may hold spaces, as a position does, so only a name:= starts another argument.
    if (arguments.empty() || word.find(":=") != std::string::npos) {
      arguments.push_back(word);
    } else {
      arguments.back() += " " + word;
    }
  }
  for (std::string& argument : arguments) {
    if (argument.ends_with('"') || argument.ends_with('\''))
      std::erase(argument, char{argument.back()});
  }
  return arguments;
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  const fs::path found = fs::canonical(folder, error);
  std::vector<Entry> entries;
  for (fs::directory_iterator at(found, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    const std::string name = at->path().filename().string();
    std::error_code ignored;
    const bool is_file = !at->is_directory(ignored);
    if (!name.starts_with('.') && (!is_file || suits(name))) entries.push_back({is_file, name});
  }
  complaint_ = error ? "That folder cannot be read: " + error.message() : "";
  if (error) return;
  std::ranges::sort(entries);
  if (found != found.root_path()) entries.insert(entries.begin(), {false, ".."});
  folder_ = found;
  entries_ = std::move(entries);
}

fs::path FileDialog::named_file() const {
  fs::path file = folder_ / name_.data();
  std::error_code ignored;
  if (!extensions_.empty() && !file.has_extension() && !fs::is_directory(file, ignored))
    file += extensions_.front();
  return file;
}

bool FileDialog::accept(const fs::path& file) {
  std::error_code ignored;
  takes_focus_ = true;
  if (fs::is_directory(file, ignored)) {
    enter(file);
    name_ = {};
  } else if (extensions_.empty()) {
    complaint_ = "There is no such file";
    return fs::exists(file, ignored);
  } else if (!suits(file.string())) {
    complaint_ = fmt::format("End the name with {}", fmt::join(extensions_, " or "));
  } else if (fs::exists(file, ignored) && std::exchange(to_replace_, file) != file) {
    complaint_ = "That file exists. Replace it?";
  } else {
    return true;
  }
  return false;
}

void FileDialog::draw_entries() {
  std::optional<Entry> clicked;
  list("entries", std::ssize(entries_), -3 * ImGui::GetFrameHeightWithSpacing(), -1, [&](int i) {
    const Entry& entry = entries_[i];
    if (row(entry.is_file ? entry.name : entry.name + "/",
            {.selected = entry.name == name_.data(),
             .color = entry.is_file ? theme::kText : theme::kAccent}))
      clicked = entry;
  });
  if (clicked && clicked->is_file) set_name(clicked->name);
  if (clicked && !clicked->is_file) enter(folder_ / clicked->name);
  takes_focus_ = takes_focus_ || clicked;
}

// Returns whether Enter was pressed in it.
bool FileDialog::draw_extra_field() {
  if (!question_->asks_clip && !(extensions_.empty() && names_xacro())) return false;
  ImGui::SameLine(0, em(2));
  ImGui::SetNextItemWidth(-1);
  if (question_->asks_clip) {
    text_field("clip", "Which clip, if the file has several", clip_, 0);
    return false;
  }
  return text_field("arguments", "For xacro: name:=value ...", xacro_arguments_,
                    ImGuiInputTextFlags_EnterReturnsTrue);
}

std::optional<fs::path> FileDialog::draw() {
  if (!question_) return std::nullopt;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const ImVec2 size(std::min(em(34), window.x), std::min(em(26), window.y));
  if (takes_focus_) ImGui::SetNextWindowFocus();
  begin_panel("files", {std::round((window.x - size.x) / 2), std::round((window.y - size.y) / 2)},
              size);
  heading(question_->title.c_str());
  fitted_text(folder_.string(), ImGui::GetContentRegionAvail().x, theme::kQuietText);
  draw_entries();
  ImGui::SetNextItemWidth(-1);
  if (std::exchange(takes_focus_, false)) ImGui::SetKeyboardFocusHere();
  const bool entered =
      text_field("name", "A name or a path", name_,
                 ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  text(complaint_, theme::kWarning);
  const fs::path file = named_file();
  const char* verb = file == to_replace_ ? "Replace" : "Write";
  const bool confirmed = button(extensions_.empty() ? "Open" : verb, "", name_[0] != 0, true) ||
                         (entered && name_[0] != 0);
  ImGui::SameLine();
  const bool cancelled = button("Cancel", "") || escape_pressed();
  const bool entered_extra = draw_extra_field();
  ImGui::End();
  const bool accepted = (confirmed || entered_extra) && accept(file);
  if (accepted) folder_ = file.parent_path();
  if (accepted || cancelled) question_.reset();
  return accepted ? std::optional(file) : std::nullopt;
}

}  // namespace rigcast::viewer::panels
