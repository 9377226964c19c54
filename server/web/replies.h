#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "server/web/page.h"

// What the web port answers over HTTP.
namespace rigcast::web {

struct Reply {
  unsigned status = 200;
  std::string headers{};  // Whole lines, but not the length.
  std::uint64_t length = 0;
  // The body is one of these two, or follows later.
  std::string text{};
  std::string_view built_in{};
};

// Null if the page has no file at a path such as "/main.js".
const PageFile* find_page_file(std::string_view path);

// `cached` is the header If-None-Match.
Reply page_reply(const PageFile& file, bool gzip, std::string_view cached, std::string_view policy);

// The head of an asset.
Reply asset_reply(std::uint64_t size);

Reply text_reply(unsigned status, std::string_view text);

// For a call that has failed with this gRPC status code.
Reply failure_reply(int code, std::string_view message);

}  // namespace rigcast::web
