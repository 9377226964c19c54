#include "common/formats/mjcf/reading.h"

#include <fmt/ranges.h>

namespace rigcast::formats::mjcf {

FoundFile Reading::find(const Element& element, const std::string& reference,
                        const std::string& folder, const std::string& model_file,
                        std::string_view kind) {
  const std::string in_folder =
      folder.empty() ? model_file : resolve_name(model_file, folder + "/_");
  std::vector<std::string> names{resolve_name(in_folder, reference)};
  if (element.file->name != model_file) {
    const std::string beside = resolve_name(element.file->name, reference);
    if (beside != names.front()) names.push_back(beside);
  }
  FoundFile missing{.name = names.front()};
  for (const std::string& name : names) {
    try {
      const std::string* bytes = sources_.require(name, kind);
      waits_ = waits_ || bytes == nullptr;
      return {.name = name, .bytes = bytes};
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kInvalidArgument) throw;
      missing.why_missing.append(missing.why_missing.empty() ? "" : "; ").append(error.what());
    }
  }
  return missing;
}

void Reading::warn(const Element& element, const std::string& message) {
  constexpr std::size_t kNamed = 3;
  Things& things = things_by_file_and_message_[{element.file->name, message}];
  if (things.all.insert(&element).second && things.first_labels.size() < kNamed) {
    things.first_labels.push_back(element.label());
  }
}

void Reading::send_warnings() {
  for (const auto& [key, things] : things_by_file_and_message_) {
    const std::size_t more = things.all.size() - things.first_labels.size();
    sources_.warn(fmt::format("file '{}': {}: {}{}", key.first, key.second,
                              fmt::join(things.first_labels, ", "),
                              more > 0 ? fmt::format(" and {} more", more) : ""));
  }
}

}  // namespace rigcast::formats::mjcf
