#include "server/main/readings.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <iterator>

namespace rigcast::server {
namespace {

double resident_bytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize();
}

}  // namespace

std::vector<metrics::Reading> readings(const state::Registry& registry, const store::Store& store,
                                       const cluster::Cluster* cluster) {
  std::vector<metrics::Reading> all = {
      {"rigcast_rigs", "Rigs stored.", [&] { return registry.count(); }},
      {"rigcast_rigs_in_memory", "Rigs that are in memory.",
       [&] { return registry.loaded().loaded_count(); }},
      {"rigcast_rigs_damaged", "Rigs that have been found unreadable.",
       [&] { return registry.loaded().damaged_count(); }},
      {"rigcast_rig_memory_bytes", "What counts against --max-memory.",
       [&] { return registry.memory().used_bytes(); }},
      {"rigcast_storage_damage_total", "Times that damaged data was met.",
       [&] { return store.usage().damage; }},
      {"rigcast_storage_faults_total", "Reads and writes that the disk failed.",
       [&] { return store.usage().faults; }},
      {"rigcast_storage_bytes", "What counts against --max-storage.",
       [&] { return store.usage().bytes; }},
      {"rigcast_storage_commits_total", "Transactions committed.",
       [&] { return store.usage().commits; }},
      {"rigcast_storage_failed_commits_total", "Transactions that the disk failed.",
       [&] { return store.usage().failed_commits; }},
      {"rigcast_storage_commit_seconds_total", "Time spent making transactions durable.",
       [&] { return store.usage().commit_time_s; }},
      {"process_resident_memory_bytes", "Resident memory.", resident_bytes},
      {"process_cpu_seconds_total", "User and system CPU time.",
       [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }},
  };
  if (cluster != nullptr) std::ranges::move(cluster->readings(), std::back_inserter(all));
  return all;
}

}  // namespace rigcast::server
