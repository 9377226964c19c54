#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "common/formats/reading/unique_names.h"
#include "common/formats/urdf/read_warnings.h"
#include "common/model/material.h"
#include "common/model/shape.h"

namespace rigcast::formats {

// Reads the <visual> and <collision> elements of a robot's links, and gathers their materials.
// An element with a fault is left out, with a warning.
class UrdfShapes {
 public:
  UrdfShapes(const UrdfElement& robot, const std::string& file, const Sources& sources,
             const UrdfWarnings& warnings);

  std::vector<Shape> read(const UrdfElement& link);

  [[nodiscard]] const std::vector<Material>& materials() const { return materials_; }

 private:
  // The name in the rig of the material that the element describes, or "" if it only names one.
  std::string define(const UrdfElement& material);
  std::string material_of(const UrdfElement& material);
  [[nodiscard]] std::string file_of(const UrdfElement& element) const;
  void place_mesh(const UrdfElement& mesh, Shape& shape) const;
  [[nodiscard]] Shape shape_of(const UrdfElement& holder) const;

  const std::string& file_;
  const Sources& sources_;
  const UrdfWarnings& warnings_;
  std::vector<Material> materials_;
  UniqueNames names_;
  // A file may give one name, often "", to several colours and textures.
  std::map<std::tuple<std::string, std::vector<double>, std::string>, std::string> by_content_;
  std::map<std::string, std::string> by_name_;
};

}  // namespace rigcast::formats
