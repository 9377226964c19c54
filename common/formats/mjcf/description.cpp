#include "common/formats/mjcf/description.h"

#include <filesystem>
#include <ranges>
#include <unordered_map>
#include <vector>

#include "common/formats/mjcf/schema.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats::mjcf {
namespace {

std::string without_folders(const std::string& path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

std::string asset_name(const Element& asset) {
  const std::filesystem::path file = without_folders(asset.text("file"));
  return asset.text("name", file.stem().string());
}

// The count is worked out before anything is copied, so a vast one is refused at once.
double count_expanded(const Description& description) {
  std::unordered_map<const Element*, double> below;
  const std::deque<Element>& elements = description.document->elements();
  double count = 0;
  for (const auto& element : std::views::reverse(elements)) {
    count = 1 + below[&element];
    if (element.tag() == "replicate") count *= static_cast<double>(replica_count(element));
    if (element.tag() == "attach") {
      const auto model = description.models.find(element.text("model"));
      if (model != description.models.end()) count += model->second->expanded_elements;
    }
    if (count > kMaxElements) {
      element.reject("it expands to {:.0f} elements, and the limit is {}", count, kMaxElements);
    }
    below[element.parent] += count;
  }
  return count;
}

// Reads models depth first, so that each is counted after those that it attaches.
class DescriptionLoader {
 public:
  explicit DescriptionLoader(Reading& reading) : reading_(reading) {}

  Descriptions load(const std::string& name, std::string_view bytes) && {
    open({.name = name}, bytes);
    while (!path_.empty()) {
      Description& description = *path_.back().description;
      const std::vector<const Element*>& assets = description.document->entries("asset");
      if (path_.back().next_asset == assets.size()) {
        description.expanded_elements = count_expanded(description);
        path_.pop_back();
      } else if (const Element& asset = *assets[path_.back().next_asset++];
                 asset.tag() == "model") {
        add_model(asset, description);
      }
    }
    return std::move(descriptions_);
  }

 private:
  struct OpenModel {
    Description* description = nullptr;
    std::size_t next_asset = 0;
  };

  // Null while it waits for a file that it includes.
  const Description* open(const File& file, std::string_view bytes) {
    auto document = std::make_unique<const Document>(file, bytes, reading_);
    if (reading_.waits()) return nullptr;
    warn_of_unknown_words(*document, reading_);
    Description& added = descriptions_.try_emplace(file.name, std::move(document)).first->second;
    path_.push_back({&added});
    return &added;
  }

  void add_model(const Element& asset, Description& host) {
    const FoundFile found =
        reading_.find(asset, asset.required_text("file"), "", host.document->name(), "model");
    if (!found.why_missing.empty()) asset.reject("{}", found.why_missing);
    require_no_file_cycle(asset, found.name);
    if (reading_.waits()) return;
    const auto known = descriptions_.find(found.name);
    const Description* model = known != descriptions_.end()
                                   ? &known->second
                                   : open({found.name, asset.file}, *found.bytes);
    if (model == nullptr) return;
    const std::string name = asset.text("name", model->document->elements().front().text("model"));
    if (!host.models.try_emplace(name, model).second) {
      asset.reject("an earlier model is named {} too", excerpt(name));
    }
  }

  Reading& reading_;
  Descriptions descriptions_;
  std::vector<OpenModel> path_;
};

}  // namespace

Description::Description(std::unique_ptr<const Document> whole_document)
    : document(std::move(whole_document)),
      compiler(read_compiler(*document)),
      defaults(*document, compiler) {
  for (const Element* asset : document->entries("asset")) {
    const std::string name = asset_name(*asset);
    if (name.empty() || asset->tag() == "model") continue;
    if (!by_tag_and_name.try_emplace({asset->tag(), name}, asset).second) {
      asset->reject("an earlier {} is named {} too", printable(asset->tag()), excerpt(name));
    }
  }
  for (const Element& element : document->elements()) {
    if ((element.tag() == "body" || element.tag() == "fixed") && element.has("name")) {
      by_tag_and_name.try_emplace({element.tag(), element.text("name")}, &element);
    }
  }
}

const Element* Description::find(std::string_view tag, const std::string& name) const {
  const auto found = by_tag_and_name.find({tag, name});
  return found != by_tag_and_name.end() ? found->second : nullptr;
}

const Element& Description::at(std::string_view tag, const std::string& name,
                               const Element& referrer) const {
  const Element* found = find(tag, name);
  if (found == nullptr) referrer.reject("there is no {} {}", tag, excerpt(name));
  return *found;
}

FoundFile Description::find_file(const Element& asset, Reading& reading) const {
  const std::string path = asset.required_text("file");
  return reading.find(asset, compiler.strip_paths ? without_folders(path) : path,
                      asset.tag() == "mesh" ? compiler.mesh_folder : compiler.texture_folder,
                      document->name(), asset.tag());
}

Descriptions read_descriptions(const std::string& name, std::string_view bytes, Reading& reading) {
  return DescriptionLoader(reading).load(name, bytes);
}

std::int64_t replica_count(const Element& replicate) {
  const std::int64_t count = replicate.integer("count", 0);
  if (count < 1) replicate.reject("it needs a 'count' of 1 or more");
  return count;
}

}  // namespace rigcast::formats::mjcf
