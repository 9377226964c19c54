#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// A look at the start of an XML file, which is all that a client needs. It is no parser: a damaged
// model must still reach the server, which says where the damage is.
namespace rigcast::files {

// As much of a file's start as these functions need. Empty unless it is a regular, readable file.
std::string read_xml_start(const std::filesystem::path& path);

// The tag of the outermost element, or an attribute of that element. Empty if there is none.
std::string xml_root_tag(std::string_view text);
std::string xml_root_attribute(std::string_view text, std::string_view attribute);

// The text of the first element with this tag and no attributes. Empty if there is none.
std::string xml_element_text(std::string_view text, std::string_view tag);

}  // namespace rigcast::files
