#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/api/backend.h"
#include "server/cluster/options.h"

namespace rigcast::cluster {

// Makes a server one of several that share a database. It goes between the transports and the API,
// so it is made before them and outlives them.
class Cluster {
 public:
  // The server's part in the cluster. Its end hands the rigs over: it ends streams, so that drags
  // commit, frees the rigs, and lets the calls under way finish. The transports must outlive it.
  class Tenure {
   public:
    // `address` is where the others reach this server. `on_health` is told whether it can serve.
    Tenure(Cluster& cluster, const std::string& address, std::function<void(bool)> on_health);
    ~Tenure();
    Tenure(const Tenure&) = delete;
    Tenure& operator=(const Tenure&) = delete;

    // Until this is called, the server is not reported as healthy.
    void set_ready(bool ready);

    // Runs `load`, which gives a name its rig without going through the API, unless it has one by
    // then. Another server that holds the bare name is asked to give it up.
    void create(const std::string& rig, const std::function<void()>& load) const;

   private:
    void report_health();

    Cluster& cluster_;
    const std::function<void(bool)> on_health_;
    std::mutex health_mutex_;
    bool is_ready_ = false;
  };

  // Fills in the backend's members for a cluster. Its registry and gate must use `directory`.
  Cluster(api::Backend& backend, journal::Directory& directory, const Options& options);
  ~Cluster();

  [[nodiscard]] std::vector<metrics::Reading> readings() const;

 private:
  struct Parts;
  const std::unique_ptr<Parts> parts_;
};

}  // namespace rigcast::cluster
