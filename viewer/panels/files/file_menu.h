#pragma once

#include <Eigen/Geometry>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "viewer/panels/files/file_dialog.h"
#include "viewer/session/session.h"

namespace rigcast::viewer::panels {

// Opens, saves and exports.
class FileMenu {
 public:
  void draw_menu(Session& session);
  // The dialog, and the progress of an export.
  void draw_overlays(Session& session, const Eigen::AlignedBox2f& free);

  void open();
  // It asks for a file only the first time, for each rig.
  void save(Session& session);
  [[nodiscard]] bool is_asking() const { return dialog_.is_open(); }

 private:
  enum class Purpose { kOpen, kAddClip, kSave, kExport };

  void ask(Purpose purpose, FileDialog::Question question);
  void save_as(const Session& session);
  void draw_exports(const Session& session);

  FileDialog dialog_;
  Purpose purpose_ = Purpose::kOpen;
  std::map<std::string, std::filesystem::path> saved_to_;  // By the rig's id.
};

}  // namespace rigcast::viewer::panels
