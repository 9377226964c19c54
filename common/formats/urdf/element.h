#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <string>
#include <vector>

#include "common/base/error.h"

namespace tinyxml2 {
class XMLDocument;
class XMLElement;
}  // namespace tinyxml2

namespace rigcast::formats {

// An element of a URDF file. What it refuses, it refuses by line, element and attribute.
class UrdfElement {
 public:
  explicit UrdfElement(const tinyxml2::XMLElement& element) : element_(&element) {}

  [[nodiscard]] std::string_view tag() const;
  [[nodiscard]] int line() const;

  // All of them if `tag` is null.
  [[nodiscard]] std::vector<UrdfElement> children(const char* tag = nullptr) const;
  [[nodiscard]] std::optional<UrdfElement> child(const char* tag) const;
  [[nodiscard]] UrdfElement required_child(const char* tag) const;

  // A blank attribute counts as absent.
  [[nodiscard]] bool has(const char* attribute) const;
  // Without a fallback, the attribute is required.
  [[nodiscard]] std::string text(const char* attribute,
                                 const std::optional<std::string>& fallback = {}) const;
  // With any spaces around it. Empty if it is absent.
  [[nodiscard]] std::string untrimmed_text(const char* attribute) const;
  [[nodiscard]] double number(const char* attribute, std::optional<double> fallback = {}) const;
  [[nodiscard]] Eigen::Vector3d vector(const char* attribute,
                                       const std::optional<Eigen::Vector3d>& fallback = {}) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute) const;
  [[nodiscard]] std::vector<double> numbers(const char* attribute, std::size_t count) const;
  // One end of a range, which may be infinite.
  [[nodiscard]] double bound(const char* attribute, double fallback) const;

  // The transform that its <origin> gives, or the identity.
  [[nodiscard]] Eigen::Affine3d origin() const;

  // Such as "line 12: <origin> in joint 'elbow'".
  [[nodiscard]] std::string place() const;

  template <class... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    refuse("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }

  [[noreturn]] void reject_as_xacro() const;

 private:
  const tinyxml2::XMLElement* element_;
};

// The <robot> element of a URDF or SRDF file, which `document` then holds. As in urdfdom, a
// declaration may be out of place and anything may follow </robot>; `mended` is then set.
UrdfElement parse_robot(std::string_view text, tinyxml2::XMLDocument& document,
                        bool* mended = nullptr);

}  // namespace rigcast::formats
