#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/formats/mjcf/description.h"
#include "common/formats/reading/unique_names.h"
#include "common/model/material.h"

namespace rigcast::formats::mjcf {

// Makes a material for each pair of a <material> and a colour that some geom or site shows.
class Materials {
 public:
  explicit Materials(Reading& reading) : reading_(reading) {}

  // The material's name in the rig. Nothing if it is fully transparent.
  std::optional<std::string> of(const Element& geom, const GeomSettings& settings,
                                const Description& description);

  [[nodiscard]] const std::vector<Material>& all() const { return materials_; }

 private:
  Material read(const Element& element, const std::optional<Eigen::Vector4d>& own_rgba,
                const Description& description);
  void add_texture(const Element& texture, const std::string& role, const Description& description,
                   Material& material);

  Reading& reading_;
  UniqueNames names_;
  std::map<std::pair<const Element*, std::array<double, 4>>, std::optional<std::string>> known_;
  std::vector<Material> materials_;
};

}  // namespace rigcast::formats::mjcf
