#pragma once

#include <span>
#include <string_view>

namespace rigcast::web {

struct PageFile {
  std::string_view name;  // Such as "main.js".
  std::string_view hash;  // Of `bytes`, in hex.
  std::string_view bytes;
  std::string_view gzipped;
};

// The files of viewer/web as bundled, which cmake/EmbedPage.cmake builds into the program. There
// are none in a build without the page.
std::span<const PageFile> page_files();

}  // namespace rigcast::web
