#pragma once

#include <string_view>

namespace tinyxml2 {
class XMLDocument;
class XMLElement;
}  // namespace tinyxml2

namespace rigcast::formats {

// The outermost element of a file, which `document` then holds.
const tinyxml2::XMLElement& parse_xml(std::string_view bytes, tinyxml2::XMLDocument& document);

}  // namespace rigcast::formats
