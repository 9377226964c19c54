#include "common/formats/fbx/scene.h"

#include <array>
#include <cmath>

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/model/limits.h"

namespace rigcast::formats::fbx {
namespace {

// A property's record starts with its name, two names of its type, and its flags.
constexpr std::size_t kFirstValue = 4;

double bounded_number(const Record& property, std::size_t index) {
  // Times are counted in ticks, which pass the usual limit within a minute.
  const double limit = property.text(1) == "KTime" ? 1e19 : kMaxMagnitude;
  const double number = property.number(index);
  if (!(std::abs(number) <= limit)) {
    refuse("{} is {}; it must be finite and within {:g}", excerpt(property.text()), number, limit);
  }
  return number;
}

Document parse_document(std::string_view bytes) {
  if (bytes.starts_with("version https://git-lfs")) {
    refuse("it is a Git LFS pointer, not the model itself; run 'git lfs pull'");
  }
  Document document =
      bytes.starts_with(kBinarySignature) ? parse_binary(bytes) : parse_ascii(text_of(bytes));
  if (document.version < 7100 || document.version >= 8000) {
    refuse("it is FBX {}.{}; only 7.1 to 7.9 are read, so export it as FBX 2011 or later",
           document.version / 1000, document.version % 1000 / 100);
  }
  for (const char* section : {"Objects", "Connections"}) {
    if (!document.root[section].exists()) {
      refuse("it is not FBX, or is cut short: it has no {}", section);
    }
  }
  return document;
}

// Since FBX 2019.5 a file may ask for a coarser tick. 127 asks for the old one.
double ticks_per_s_of(const Document& document) {
  const Record& header = document.root["FBXHeaderExtension"];
  const Record& definition = header["OtherFlags"]["TCDefinition"];
  const Record& version = header["FBXHeaderVersion"];
  const bool is_coarse = definition.exists() && definition.integer() != 127 && version.exists() &&
                         version.integer() >= 1004;
  return is_coarse ? 141'120'000.0 : 46'186'158'000.0;
}

double frames_per_s(const Properties& settings) {
  constexpr double kNtsc = 1000.0 / 1001;
  // By TimeMode. 0 stands for the file's own rate.
  constexpr auto kRates =
      std::to_array<double>({30, 120, 100, 60, 50, 48, 30, 30, 30 * kNtsc, 30 * kNtsc, 25, 24, 1000,
                             24 * kNtsc, 0, 96, 72, 60 * kNtsc, 120 * kNtsc});
  const double mode = settings.number("TimeMode", 0);
  const double listed = mode >= 0 && mode < kRates.size() ? kRates[static_cast<int>(mode)] : 0;
  const double rate = listed > 0 ? listed : settings.number("CustomFrameRate", 0);
  return rate >= 1 && rate <= 1000 ? rate : kRates[0];
}

// ASCII files say "Model::hip", and binary ones "hip", two bytes, "Model".
std::string object_name(std::string_view full) {
  if (const std::size_t end = full.find(std::string_view("\0\1", 2)); end != std::string::npos) {
    full = full.substr(0, end);
  } else if (const std::size_t colons = full.find("::"); colons != std::string::npos) {
    full.remove_prefix(colons + 2);
  }
  // There must be room left for the suffixes that make names unique.
  std::string name = printable(full.substr(0, kMaxNameBytes / 2));
  constexpr std::string_view kQuote = "&quot;";
  for (std::size_t at = 0; (at = name.find(kQuote, at)) != std::string::npos;) {
    name.replace(at, kQuote.size(), "\"");
  }
  return name;
}

}  // namespace

Properties::Properties(const Record& owner, const Properties* defaults) : defaults_(defaults) {
  for (const Record& property : owner["Properties70"].children) {
    records_[property.text()] = &property;
  }
}

const Record* Properties::find(std::string_view name) const {
  for (const Properties* level = this; level != nullptr; level = level->defaults_) {
    const auto found = level->records_.find(name);
    if (found != level->records_.end()) return found->second;
  }
  return nullptr;
}

double Properties::number(std::string_view name, double fallback) const {
  const Record* property = find(name);
  if (property == nullptr) return fallback;
  // A number may be followed by its least and greatest values, but two are a decimal comma.
  if (property->values.size() == kFirstValue + 2 &&
      !std::holds_alternative<std::string_view>(property->values.back())) {
    refuse("{} has 2 numbers; write decimals with a point", excerpt(name));
  }
  return bounded_number(*property, kFirstValue);
}

Eigen::Vector3d Properties::vector(std::string_view name, double fallback) const {
  const Record* property = find(name);
  if (property == nullptr) return Eigen::Vector3d::Constant(fallback);
  // A colour may have an alpha. Elsewhere, further numbers are the halves of decimal commas.
  if (property->values.size() > kFirstValue + (property->text(1).starts_with("Color") ? 4 : 3)) {
    refuse("{} has more than 3 numbers", excerpt(name));
  }
  return {bounded_number(*property, kFirstValue), bounded_number(*property, kFirstValue + 1),
          bounded_number(*property, kFirstValue + 2)};
}

std::string_view Properties::text(std::string_view name) const {
  const Record* property = find(name);
  return property != nullptr ? property->text(kFirstValue) : std::string_view();
}

int Properties::choice(std::string_view name, int fallback, int count) const {
  const double given = number(name, fallback);
  if (given < 0 || given >= count) refuse("its {} is {}, which is not read", name, given);
  return static_cast<int>(given);
}

std::vector<const Object*> Object::members_of(std::string_view member_kind,
                                              std::string_view member_type) const {
  std::vector<const Object*> found;
  for (const auto& [member, property] : members) {
    if (property.empty() && member->kind == member_kind &&
        (member_type.empty() || member->type == member_type)) {
      found.push_back(member);
    }
  }
  return found;
}

Scene::Scene(std::string_view bytes)
    : document_(parse_document(bytes)),
      settings_(document_.root["GlobalSettings"]),
      ticks_per_s_(ticks_per_s_of(document_)),
      frame_s_(1 / frames_per_s(settings_)) {
  for (const Record& kind : document_.root["Definitions"].children) {
    templates_.try_emplace(kind.text(), kind["PropertyTemplate"]);
  }
  read_objects();
  read_connections();
}

void Scene::read_objects() {
  const std::vector<Record>& records = document_.root["Objects"].children;
  objects_.reserve(records.size());  // So that they stay where they are.
  for (const Record& record : records) {
    Object& object =
        objects_.emplace_back(Object{.record = record,
                                     .kind = record.name,
                                     .type = record.text(2),
                                     .name = object_name(record.text(1)),
                                     .properties = Properties(record, &templates_[record.name])});
    if (!by_id_.try_emplace(record.integer(), &object).second) {
      refuse("two of its objects have the identifier {}", record.integer());
    }
  }
}

void Scene::read_connections() {
  for (const Record& connection : document_.root["Connections"].children) {
    // The other kinds start from a property, and tie settings together.
    if (connection.text() != "OO" && connection.text() != "OP") continue;
    const auto member = by_id_.find(connection.integer(1));
    const auto owner = by_id_.find(connection.integer(2));
    if (member == by_id_.end() || owner == by_id_.end()) continue;
    owner->second->members.push_back({member->second, connection.text(3)});
    member->second->owners.push_back({owner->second, connection.text(3)});
  }
}

std::vector<const Object*> Scene::all(std::string_view kind) const {
  std::vector<const Object*> found;
  for (const Object& object : objects_) {
    if (object.kind == kind) found.push_back(&object);
  }
  return found;
}

const Object* Scene::find(std::int64_t id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? found->second : nullptr;
}

}  // namespace rigcast::formats::fbx
