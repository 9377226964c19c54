#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/private_server.h"

namespace rigcast::viewer {

// $XDG_DATA_HOME/rigcast/viewer, or the same under ~/.local/share.
std::filesystem::path kept_work_folder();

// The private server of this user's windows, whose data stays from one day to the next. The first
// window starts it and later ones join it.
class KeptServer {
 public:
  KeptServer(const std::filesystem::path& program, const std::filesystem::path& folder);
  KeptServer(const KeptServer&) = delete;
  KeptServer& operator=(const KeptServer&) = delete;
  // In the process that started it, this waits until the other windows have closed.
  ~KeptServer();

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  // An flock(2) on a file. It ends with the process, however that ends.
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& file);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

    void wait_for(int kind) const;
    [[nodiscard]] bool try_alone() const;

   private:
    int descriptor_;
  };

  Lock users_;  // Shared by all the windows.
  Lock owner_;  // Held by the one that runs the server.
  std::optional<client::PrivateServer> server_;
  std::string address_;
};

}  // namespace rigcast::viewer
