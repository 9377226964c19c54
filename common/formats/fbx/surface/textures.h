#pragma once

#include <map>
#include <set>
#include <string>

#include "common/formats/decoding/images.h"
#include "common/formats/fbx/job.h"

namespace rigcast::formats::fbx {

// The path of a texture's or video's image, as it was on its author's disk.
std::string texture_path(const Object& object);

// Finds the image of each texture, in the file or beside it, and reads each once.
class TextureImages {
 public:
  TextureImages(const std::string& file, Sources& sources, Job& job);

  // An image that cannot be decoded costs a warning, and gives an empty asset.
  Asset<Image> of(const Object& texture);

  // Whether an asset from of() has its data, or names a file that the client has sent.
  [[nodiscard]] bool is_present(const Asset<Image>& image) const {
    return image.data || sent_.contains(image.file);
  }
  [[nodiscard]] bool is_waiting() const { return is_waiting_; }

 private:
  [[nodiscard]] const Object* embedding_of(const Object& texture) const;
  std::string find_file(const std::string& path);

  const std::string& file_;
  Sources& sources_;
  Job& job_;
  ImageConverter converter_;
  std::map<std::string, const Object*> embeddings_;  // Videos that have content, by their path.
  std::map<std::pair<const Object*, std::string>, Asset<Image>> images_;
  std::set<std::string> sent_;
  bool is_waiting_ = false;
};

}  // namespace rigcast::formats::fbx
