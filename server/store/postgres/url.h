#pragma once

#include <map>
#include <string>
#include <vector>

namespace rigcast::store::postgres {

// libpq's keywords, and their values.
using Settings = std::map<std::string, std::string>;

struct Url {
  // One for each host, since libpq would wait for ever on the first if that were silent.
  std::vector<Settings> hosts;
  std::string description;  // USER@HOST:PORT/DATABASE.
};

// Fills in what the environment gives, and our defaults. No error quotes any of the text.
Url parse_url(const std::string& text);

}  // namespace rigcast::store::postgres
