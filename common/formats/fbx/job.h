#pragma once

#include <Eigen/Geometry>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/formats/fbx/scene.h"
#include "common/formats/reading/sources.h"

namespace rigcast::formats::fbx {

// The reading of one file: its scene, a bound on the work, and what has been left out so far.
class Job {
 public:
  explicit Job(const Scene& scene);

  [[nodiscard]] const Scene& scene() const { return scene_; }

  // Counts numbers that are about to be made, and throws once they are out of all proportion to
  // the file. Objects can be shared and curves can be long, so a few bytes can ask for any amount.
  void spend(std::size_t numbers);

  // Those of a record, which may be absent.
  std::vector<double> numbers(const Record& record);
  Eigen::Affine3d matrix(const Record& owner, std::string_view name);

  // `outcome` is a whole clause, such as "cameras are left out". `thing` joins its list of names.
  void note(const std::string& outcome, std::string_view thing);
  void warn_of_notes(const std::string& file, Sources& sources) const;

 private:
  const Scene& scene_;
  std::size_t numbers_left_;
  std::map<std::string, std::set<std::string>> notes_;
};

}  // namespace rigcast::formats::fbx
