#include "common/files/xml_peek.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "common/base/text.h"

namespace rigcast::files {
namespace {

// Removes all up to the next `mark`, and the mark. Returns what came before it.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view before = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(before.size() + mark.size(), text.size()));
  return before;
}

// What stands between the brackets of the outermost element's start tag.
std::string_view root_start_tag(std::string_view text) {
  text = without_byte_order_mark(text);
  while ((text = trim(text)).starts_with('<')) {
    if (text.starts_with("<!--")) {
      take_until(text, "-->");
    } else if (text.starts_with("<?") || text.starts_with("<!")) {
      take_until(text, ">");
    } else {
      return take_until(text, ">").substr(1);
    }
  }
  return {};
}

}  // namespace

std::string read_xml_start(const std::filesystem::path& path) {
  constexpr std::streamsize kBytes = 1 << 16;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return "";
  std::ifstream stream(path, std::ios::binary);
  std::string text(kBytes, '\0');
  stream.read(text.data(), kBytes);
  text.resize(stream.gcount());
  return text;
}

std::string xml_root_tag(std::string_view text) {
  const std::string_view tag = root_start_tag(text);
  return std::string(tag.substr(0, tag.find_first_of(" \t\r\n/")));
}

std::string xml_root_attribute(std::string_view text, std::string_view attribute) {
  std::string_view rest = root_start_tag(text);
  take_word(rest);
  while (true) {
    const std::string_view name = trim(take_until(rest, "="));
    rest = trim(rest);
    if (rest.empty()) return "";
    const std::string_view quote = rest.substr(0, 1);
    rest.remove_prefix(1);
    const std::string_view value = take_until(rest, quote);
    if (name == attribute) return std::string(trim(value));
  }
}

std::string xml_element_text(std::string_view text, std::string_view tag) {
  std::string uncommented;
  while (!text.empty()) {
    uncommented += take_until(text, "<!--");
    take_until(text, "-->");
  }
  std::string_view rest = uncommented;
  take_until(rest, fmt::format("<{}>", tag));
  return std::string(trim(take_until(rest, "<")));
}

}  // namespace rigcast::files
