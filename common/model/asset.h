#pragma once

#include <memory>
#include <string>

namespace rigcast {

// Bulk data that a rig refers to. It is immutable, so rigs, revisions and instances share it.
template <class Data>
struct Asset {
  // The name under which the description refers to it. Empty for data held in the file itself.
  std::string file;
  // SHA-256 of the stored form, in hex. Empty until wire::seal() has seen it; whoever replaces
  // `data` clears it.
  std::string hash;
  // Null if the file was missing or has not been fetched.
  std::shared_ptr<const Data> data;
};

}  // namespace rigcast
