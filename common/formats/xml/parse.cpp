#include "common/formats/xml/parse.h"

#include <tinyxml2.h>

#include "common/base/error.h"
#include "common/formats/reading/text.h"

namespace rigcast::formats {

const tinyxml2::XMLElement& parse_xml(std::string_view bytes, tinyxml2::XMLDocument& document) {
  const std::string_view text = text_of(bytes);
  const tinyxml2::XMLError error = document.Parse(text.data(), text.size());
  if (error == tinyxml2::XML_ELEMENT_DEPTH_EXCEEDED) {
    refuse("line {}: its elements are nested more than {} deep, which is the limit",
           document.ErrorLineNum(), TINYXML2_MAX_ELEMENT_DEPTH - 2);
  }
  if (error != tinyxml2::XML_SUCCESS) {
    refuse("line {}: it is not well-formed XML ({})", document.ErrorLineNum(),
           document.ErrorName());
  }
  const tinyxml2::XMLElement* root = document.RootElement();
  if (root == nullptr) refuse("it has no XML element");
  if (const tinyxml2::XMLElement* second = root->NextSiblingElement()) {
    refuse("line {}: it has a second outermost element", second->GetLineNum());
  }
  return *root;
}

}  // namespace rigcast::formats
