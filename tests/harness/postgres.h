#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "tests/harness/port.h"
#include "tests/harness/process.h"

namespace rigcast::test {

// A private PostgreSQL on a loopback port. Like a Process, it ends with the thread that started it.
// It never syncs its disk, since tests kill processes and not machines.
class Postgres {
 public:
  enum class Standby { kSynchronous, kAsynchronous };

  // An empty database. These return once it takes connections, and throw its log if it fails.
  Postgres();
  Postgres(Postgres& primary, Standby kind);
  ~Postgres();

  // Both stay the same after a restart. The URL's role owns the database, and is no superuser.
  [[nodiscard]] const std::string& address() const { return port_.address(); }
  [[nodiscard]] std::string url() const { return url_of({address()}); }
  // For a database behind a proxy, or one with standbys.
  [[nodiscard]] static std::string url_of(const std::vector<std::string>& addresses);

  // Runs statements as a superuser. Returns the first value that the last gave, if any.
  std::string sql(const std::string& statements) const;

  // From now on the role of url() must give this password.
  void require_password(const std::string& password);

  void stop();  // In good order.
  void kill();  // With no word to its clients or standbys.
  void start();
  // Its connections stay open meanwhile, and new ones get no answer.
  void freeze();
  void thaw();

  // Discards its data and becomes a standby. Returns once it has caught up.
  void follow(Postgres& primary, Standby kind);
  // Makes a standby a primary, which has no standby of its own.
  void promote();

 private:
  [[nodiscard]] std::filesystem::path data() const { return folder_.path() / "data"; }
  [[nodiscard]] std::string admin_url() const;
  void await(const std::string& condition) const;
  void signal_children(int number) const;

  TempDir folder_;
  ReservedPort port_;
  std::unique_ptr<Process> process_;
};

}  // namespace rigcast::test
