#pragma once

#include <string>
#include <vector>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// The extras of a file being written. tinygltf cannot hold nulls, empty lists or large integers,
// so they are put into its JSON afterwards.
class GlbExtras {
 public:
  explicit GlbExtras(ExportJob& job) : job_(job) {}

  // `place` is the JSON pointer of their owner, such as "/nodes/3", and `owner` its name in
  // warnings. Empty text adds nothing.
  void add(std::string place, const std::string& text, const std::string& owner);

  // Extras that the file has in the same place already are kept.
  void insert_into(std::string& glb) const;

 private:
  struct Entry {
    std::string place;
    std::string text;
    std::string owner;
  };

  ExportJob& job_;
  std::vector<Entry> entries_;
  std::size_t bytes_ = 0;
};

}  // namespace rigcast::formats
