#include "viewer/panels/files/file_menu.h"

#include <algorithm>
#include <cmath>

#include "viewer/panels/widgets/widgets.h"
#include "viewer/session/shot/file_work.h"
#include "viewer/session/shot/playhead.h"
#include "viewer/ui/imgui_compat.h"

namespace rigcast::viewer::panels {
namespace {

bool item(const char* label, const char* note, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  ImGui::PushID(label);
  const bool clicked = row(label, {.note = note});
  ImGui::PopID();
  ImGui::EndDisabled();
  if (clicked) ImGui::CloseCurrentPopup();
  return clicked;
}

std::string file_name(std::string name, const std::string& extension) {
  std::ranges::replace(name, '/', '_');
  return name + extension;
}

void draw_progress(FileWork::Task& task, const Eigen::AlignedBox2f& free) {
  const ImVec2 size(em(26), 2 * ImGui::GetFrameHeightWithSpacing() + em(0.5F));
  begin_panel("progress", {std::round(free.center().x() - size.x / 2), free.min().y() + em()}, size,
              ImGuiWindowFlags_NoScrollbar);
  fitted_text("Writing " + task.file.filename().string(), ImGui::GetContentRegionAvail().x);
  const double share = task.share_done;
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, theme::kGrab);
  ImGui::ProgressBar(static_cast<float>(std::max(share, 0.0)), {-button_width("Cancel"), 0},
                     share < 0 ? "Working..." : nullptr);
  ImGui::PopStyleColor();
  ImGui::SameLine();
  if (button("Cancel", "")) task.stop.request_stop();
  ImGui::End();
}

}  // namespace

void FileMenu::ask(Purpose purpose, FileDialog::Question question) {
  purpose_ = purpose;
  dialog_.open(std::move(question));
}

void FileMenu::open() { ask(Purpose::kOpen, {"Open a model"}); }

void FileMenu::save_as(const Session& session) {
  ask(Purpose::kSave,
      {"Save the rig, its pose and its clips", {".rig"}, file_name(session.rig(), ".rig")});
}

void FileMenu::save(Session& session) {
  if (session.skeleton() == nullptr) return;
  const auto known = saved_to_.find(session.state()->rig_id);
  if (known == saved_to_.end()) return save_as(session);
  session.files().write(known->second);
}

void FileMenu::draw_exports(const Session& session) {
  const bool has_rig = session.skeleton() != nullptr;
  const std::string& clip = session.playhead().clip();
  const auto offer = [&](const char* label, const std::string& stem,
                         std::vector<std::string> extensions, const char* note) {
    if (!item(label, note, has_rig && !stem.empty())) return;
    const std::string name = file_name(stem, extensions.front());
    ask(Purpose::kExport, {label, std::move(extensions), name});
  };
  // The rig's own name would offer to write over the file that it came from.
  offer("Export model", session.rig() + (clip.empty() ? "-posed" : "-" + clip), {".glb"}, ".glb");
  offer("Export robot", session.rig() + "-exported", {".urdf"}, ".urdf");
  offer("Export motion", clip, {".bvh"}, ".bvh");
  offer("Export picture", session.rig(), {".png"}, ".png");
  offer("Export video", clip, {".mp4", ".gif"}, ".mp4 .gif");
}

void FileMenu::draw_menu(Session& session) {
  if (button("File", "")) ImGui::OpenPopup("file");
  ImGui::SetNextWindowPos({0, ImGui::GetWindowHeight()});
  ImGui::SetNextWindowSize({em(16), 0});
  if (!ImGui::BeginPopup("file")) return;
  const bool has_rig = session.skeleton() != nullptr;
  if (item("Open", "Ctrl+O", !session.view_only())) open();
  if (item("Add clip", "", session.can_edit()))
    ask(Purpose::kAddClip, {.title = "Add the clip of a file", .asks_clip = true});
  if (item("Save", "Ctrl+S", has_rig)) save(session);
  if (item("Save as", "", has_rig)) save_as(session);
  ImGui::Separator();
  draw_exports(session);
  if (escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void FileMenu::draw_overlays(Session& session, const Eigen::AlignedBox2f& free) {
  if (FileWork::Task* task = session.files().task()) draw_progress(*task, free);
  const std::optional<std::filesystem::path> file = dialog_.draw();
  if (!file) return;
  if (purpose_ == Purpose::kOpen) return session.load_file(*file, dialog_.xacro_arguments());
  if (purpose_ == Purpose::kAddClip) return session.files().add_clip(*file, dialog_.clip());
  if (purpose_ == Purpose::kSave) saved_to_[session.state()->rig_id] = *file;
  session.files().write(*file);
}

}  // namespace rigcast::viewer::panels
