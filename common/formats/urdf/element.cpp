#include "common/formats/urdf/element.h"

#include <tinyxml2.h>

#include <algorithm>

#include "common/formats/reading/text.h"
#include "common/model/joint.h"

namespace rigcast::formats {
namespace {

// Without its declarations, which often come after a licence, and without what follows the robot.
// Every line keeps its number.
std::string mended_robot_text(std::string_view text) {
  constexpr std::string_view kEnd = "</robot>";
  const std::size_t end = text.rfind(kEnd);
  std::string mended(text.substr(0, end == std::string_view::npos ? end : end + kEnd.size()));
  for (std::size_t open = 0; (open = mended.find("<?", open)) != std::string::npos;) {
    const std::size_t close = mended.find("?>", open);
    if (close == std::string::npos) break;
    std::replace_if(
        &mended[open], &mended[close + 2], [](char c) { return c != '\n'; }, ' ');
  }
  return mended;
}

// A definition makes nothing by itself, and any use of it is caught where it stands.
bool needs_xacro(std::string_view tag) {
  return tag.starts_with("xacro:") && tag != "xacro:property" && tag != "xacro:arg" &&
         tag != "xacro:macro";
}

}  // namespace

std::string_view UrdfElement::tag() const { return element_->Name(); }

int UrdfElement::line() const { return element_->GetLineNum(); }

std::vector<UrdfElement> UrdfElement::children(const char* tag) const {
  std::vector<UrdfElement> found;
  for (const auto* each = element_->FirstChildElement(); each != nullptr;
       each = each->NextSiblingElement()) {
    const UrdfElement element(*each);
    if (needs_xacro(element.tag())) element.reject_as_xacro();
    if (tag == nullptr || element.tag() == tag) found.push_back(element);
  }
  return found;
}

std::optional<UrdfElement> UrdfElement::child(const char* tag) const {
  const std::vector<UrdfElement> found = children(tag);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

UrdfElement UrdfElement::required_child(const char* tag) const {
  const std::optional<UrdfElement> found = child(tag);
  if (!found) reject("it needs a <{}>", tag);
  return *found;
}

bool UrdfElement::has(const char* attribute) const {
  const char* const found = element_->Attribute(attribute);
  return found != nullptr && !trim(found).empty();
}

std::string UrdfElement::text(const char* attribute,
                              const std::optional<std::string>& fallback) const {
  const char* const found = element_->Attribute(attribute);
  const std::string_view value = trim(found != nullptr ? found : "");
  if (value.empty()) {
    if (!fallback) reject("it needs the attribute '{}'", attribute);
    return *fallback;
  }
  for (const std::string_view substitution : {"${", "$(arg ", "$(eval "}) {
    if (value.find(substitution) != std::string_view::npos) reject_as_xacro();
  }
  if (printable(value) != value && std::string_view(attribute) == "name") {
    reject(
        "its name is not UTF-8 text on one line; save the file as UTF-8, whatever encoding it "
        "declares, as with: iconv -f ISO-8859-1 -t UTF-8");
  }
  return std::string(value);
}

std::string UrdfElement::untrimmed_text(const char* attribute) const {
  const char* const found = element_->Attribute(attribute);
  return found != nullptr ? found : "";
}

std::vector<double> UrdfElement::numbers(const char* attribute) const {
  const std::string value = text(attribute);
  std::vector<double> found;
  try {
    std::string_view rest = value;
    for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) {
      // PyBullet reads "1, 0, 0", and no decimal comma ends a word.
      if (word.size() > 1 && word.ends_with(',')) word.remove_suffix(1);
      found.push_back(parse_number(word));
    }
  } catch (const Error& error) {
    reject("attribute '{}': {}", attribute, error.what());
  }
  return found;
}

std::vector<double> UrdfElement::numbers(const char* attribute, std::size_t count) const {
  std::vector<double> found = numbers(attribute);
  if (found.size() != count) {
    reject("attribute '{}' needs {} number{}, not {}", attribute, count, count == 1 ? "" : "s",
           excerpt(text(attribute)));
  }
  return found;
}

double UrdfElement::bound(const char* attribute, double fallback) const {
  std::string word = lower_case(text(attribute, ""));
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+')) word.erase(0, 1);
  if (word == "inf" || word == "infinity") return negative ? -kUnbounded : kUnbounded;
  return number(attribute, fallback);
}

double UrdfElement::number(const char* attribute, std::optional<double> fallback) const {
  return fallback && !has(attribute) ? *fallback : numbers(attribute, 1).front();
}

Eigen::Vector3d UrdfElement::vector(const char* attribute,
                                    const std::optional<Eigen::Vector3d>& fallback) const {
  return fallback && !has(attribute) ? *fallback : Eigen::Vector3d(numbers(attribute, 3).data());
}

Eigen::Affine3d UrdfElement::origin() const {
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  const std::optional<UrdfElement> origin = child("origin");
  if (!origin) return transform;
  transform.translate(origin->vector("xyz", Eigen::Vector3d::Zero()));
  if (origin->has("quat_xyzw") && !origin->has("rpy")) {
    const Eigen::Quaterniond rotation(origin->numbers("quat_xyzw", 4).data());
    if (rotation.norm() == 0) origin->reject("attribute 'quat_xyzw' is zero");
    return transform.rotate(rotation.normalized());
  }
  const Eigen::Vector3d rpy_rad = origin->vector("rpy", Eigen::Vector3d::Zero());
  for (const int axis : {2, 1, 0}) {
    transform.rotate(Eigen::AngleAxisd(rpy_rad[axis], Eigen::Vector3d::Unit(axis)));
  }
  return transform;
}

std::string UrdfElement::place() const {
  for (const auto* owner = element_; owner != nullptr; owner = owner->Parent()->ToElement()) {
    const std::string_view kind = owner->Name();
    const char* const name = owner->Attribute("name");
    if (name == nullptr || (kind != "link" && kind != "joint" && kind != "material")) continue;
    if (owner == element_) return fmt::format("line {}: {} {}", line(), kind, excerpt(name));
    return fmt::format("line {}: <{}> in {} {}", line(), tag(), kind, excerpt(name));
  }
  return fmt::format("line {}: <{}>", line(), tag());
}

void UrdfElement::reject_as_xacro() const {
  reject(
      "this is a xacro file, so run xacro first: xacro robot.urdf.xacro > robot.urdf; only a "
      "client that loads a .xacro file as a rig or a part runs it for you");
}

UrdfElement parse_robot(std::string_view text, tinyxml2::XMLDocument& document, bool* mended) {
  if (document.Parse(text.data(), text.size()) != tinyxml2::XML_SUCCESS) {
    const std::string second_try = mended_robot_text(text);
    if (document.Parse(second_try.data(), second_try.size()) != tinyxml2::XML_SUCCESS) {
      refuse("line {}: it is not well-formed XML ({})", document.ErrorLineNum(),
             document.ErrorName());
    }
    if (mended != nullptr) *mended = true;
  }
  if (document.RootElement() == nullptr) refuse("it has no <robot> element");
  const UrdfElement robot(*document.RootElement());
  if (robot.tag() != "robot") robot.reject("a URDF or SRDF file's outermost element is <robot>");
  return robot;
}

}  // namespace rigcast::formats
