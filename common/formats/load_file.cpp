#include "common/formats/load_file.h"

#include "common/files/locate.h"

namespace rigcast::formats {

Imported load_file(const std::filesystem::path& path,
                   const std::vector<std::filesystem::path>& package_paths) {
  const std::string main_name = path.filename().string();
  files::Upload upload{.contents = {{main_name, files::read_model(path)}}};
  files::Locator locator(path.parent_path(), package_paths);
  locator.follow_link(path);
  while (true) {
    Imported imported = import_rig(upload, main_name);
    if (imported.needed.empty()) return imported;
    locator.fetch(imported.needed, upload);
  }
}

}  // namespace rigcast::formats
