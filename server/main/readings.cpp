#include "server/main/readings.h"

#include <unistd.h>

#include <ctime>
#include <fstream>

namespace rigcast::server {
namespace {

double resident_bytes() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize();
}

}  // namespace

std::vector<metrics::Reading> readings(const state::Registry& registry, const store::Store& store) {
  return {
      {"rigcast_rigs", "Rigs loaded.", [&] { return registry.list().size(); }},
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
}

}  // namespace rigcast::server
