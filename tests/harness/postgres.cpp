#include "tests/harness/postgres.h"

#include <fmt/ranges.h>
#include <libpq-fe.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <stdexcept>

namespace rigcast::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPostgresSettings = R"(
listen_addresses = '127.0.0.1'
unix_socket_directories = ''
fsync = off
shared_buffers = 16MB
dynamic_shared_memory_type = mmap
max_wal_size = 1GB
wal_keep_size = 64MB
wal_retrieve_retry_interval = 100ms
restart_after_crash = off
)";

// The templates are two thirds of the files that each test would copy.
constexpr const char* kPostgresSetup = R"(CREATE ROLE rigcast LOGIN
ALTER DATABASE postgres OWNER TO rigcast
UPDATE pg_database SET datistemplate = false
DROP DATABASE template0
DROP DATABASE template1
)";

// Debian keeps each version's programs apart, and off the PATH.
fs::path newest_postgres() {
  int newest = 0;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("/usr/lib/postgresql", absent)) {
    if (!fs::exists(entry.path() / "bin/postgres")) continue;
    newest = std::max(newest, std::stoi(entry.path().filename()));
  }
  if (newest == 0) throw std::runtime_error("these tests need Debian's package postgresql");
  return fs::path("/usr/lib/postgresql") / std::to_string(newest);
}

// PostgreSQL refuses to run as root. Ended by SIGQUIT, it frees its shared memory.
std::vector<std::string> postgres_command(const std::string& program,
                                          const std::vector<std::string>& arguments) {
  std::vector<std::string> command = {"setpriv", "--pdeathsig=QUIT"};
  if (geteuid() == 0) {
    command.insert(command.end(), {"--reuid=postgres", "--regid=postgres", "--clear-groups"});
  }
  command.push_back(newest_postgres() / "bin" / program);
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

void run_postgres_tool(const std::string& program, const std::vector<std::string>& arguments,
                       std::string_view input = "") {
  const Finished tool = run(postgres_command(program, arguments), {.folder = "/"}, input);
  if (tool.status != 0) throw std::runtime_error(program + " failed: " + tool.err);
}

void give_to_postgres(const fs::path& folder) {
  if (geteuid() != 0) return;
  const passwd* user = getpwnam("postgres");
  const auto give = [&](const fs::path& path) {
    if (user == nullptr || chown(path.c_str(), user->pw_uid, user->pw_gid) != 0) {
      throw std::runtime_error("cannot give " + path.string() + " to the user postgres");
    }
  };
  give(folder);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) give(entry.path());
}

void make_empty_database(const fs::path& destination) {
  const TempDir scratch;
  give_to_postgres(scratch.path());
  const fs::path data = scratch.path() / "data";
  run_postgres_tool("initdb", {"--pgdata", data, "--username=postgres", "--auth=trust", "--no-sync",
                               "--no-locale", "--encoding=UTF8", "--wal-segsize=1"});
  run_postgres_tool("postgres",
                    {"--single", "-F", "-D", data, "-c", "exit_on_error=on", "postgres"},
                    kPostgresSetup);
  const fs::path partial = destination.string() + ".partial";
  fs::remove_all(partial);
  fs::copy(data, partial, fs::copy_options::recursive);
  fs::rename(partial, destination);
}

// initdb takes a second or more, so all the tests of a build copy what it made for the first.
fs::path empty_database() {
  const fs::path programs = program_path("").parent_path();
  fs::path cached =
      programs.parent_path() / "tests" / ("postgresql-" + newest_postgres().filename().string());
  const std::unique_ptr<FILE, int (*)(FILE*)> lock(
      std::fopen((cached.string() + ".lock").c_str(), "we"), std::fclose);
  if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) {
    throw std::runtime_error("cannot lock " + cached.string());
  }
  if (!fs::exists(cached)) make_empty_database(cached);
  return cached;
}

pid_t parent_of(const fs::path& process) {
  std::string line;
  std::getline(std::ifstream(process / "status"), line, '\0');
  const std::size_t field = line.find("\nPPid:");
  return field == std::string::npos ? 0 : std::stoi(line.substr(field + 6));
}

}  // namespace

Postgres::Postgres() {
  fs::copy(empty_database(), data(), fs::copy_options::recursive);
  std::ofstream(data() / "postgresql.conf", std::ios::app) << kPostgresSettings;
  give_to_postgres(folder_.path());
  start();
}

Postgres::Postgres(Postgres& primary, Standby kind) {
  give_to_postgres(folder_.path());
  follow(primary, kind);
}

Postgres::~Postgres() { kill(); }

std::string Postgres::url_of(const std::vector<std::string>& addresses) {
  return fmt::format("postgresql://rigcast@{}/postgres", fmt::join(addresses, ","));
}

std::string Postgres::admin_url() const {
  return fmt::format("postgresql://postgres@{}/postgres", address());
}

std::string Postgres::sql(const std::string& statements) const {
  const std::unique_ptr<PGconn, decltype(&PQfinish)> connection(PQconnectdb(admin_url().c_str()),
                                                                PQfinish);
  if (PQstatus(connection.get()) != CONNECTION_OK) {
    throw std::runtime_error(PQerrorMessage(connection.get()));
  }
  const std::unique_ptr<PGresult, decltype(&PQclear)> result(
      PQexec(connection.get(), statements.c_str()), PQclear);
  if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
    throw std::runtime_error(PQerrorMessage(connection.get()));
  }
  return PQntuples(result.get()) > 0 ? PQgetvalue(result.get(), 0, 0) : "";
}

void Postgres::await(const std::string& condition) const {
  if (!wait_until([&] { return sql("SELECT " + condition) == "t"; })) {
    throw std::runtime_error("PostgreSQL never had " + condition + ": " + process_->err());
  }
}

void Postgres::require_password(const std::string& password) {
  sql(fmt::format("ALTER ROLE rigcast PASSWORD $text${}$text$", password));
  stop();
  const std::string rules = read_file(data() / "pg_hba.conf");
  folder_.write(data() / "pg_hba.conf", "host all rigcast 127.0.0.1/32 scram-sha-256\n" + rules);
  start();
}

void Postgres::start() {
  const std::string port = address().substr(address().find(':') + 1);
  process_ = std::make_unique<Process>(postgres_command("postgres", {"-D", data(), "-p", port}),
                                       ProcessOptions{.folder = "/"});
  const auto answers = [&] { return PQping(admin_url().c_str()) == PQPING_OK; };
  if (!wait_until([&] { return !process_->running() || answers(); }) || !process_->running()) {
    throw std::runtime_error("PostgreSQL did not start: " + process_->err());
  }
}

void Postgres::stop() {
  process_->signal(SIGINT);
  process_->wait();
}

void Postgres::kill() {
  if (!process_ || !process_->running()) return;
  freeze();
  signal_children(SIGKILL);
  process_->signal(SIGQUIT);
  process_->signal(SIGCONT);
  process_->wait();
}

void Postgres::freeze() {
  process_->signal(SIGSTOP);
  signal_children(SIGSTOP);
}

void Postgres::thaw() {
  signal_children(SIGCONT);
  process_->signal(SIGCONT);
}

// Each of them leads a process group of its own, so no one signal reaches them all.
void Postgres::signal_children(int number) const {
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    if (name.find_first_not_of("0123456789") != std::string::npos) continue;
    if (parent_of(entry.path()) == process_->pid()) ::kill(std::stoi(name), number);
  }
}

void Postgres::follow(Postgres& primary, Standby kind) {
  kill();
  fs::remove_all(data());
  run_postgres_tool("pg_basebackup", {"--dbname", primary.admin_url(), "--pgdata", data(),
                                      "--write-recovery-conf", "--checkpoint=fast", "--no-sync"});
  start();
  const bool waits = kind == Standby::kSynchronous;
  if (waits) {
    primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
    primary.sql("SELECT pg_reload_conf()");
  }
  primary.await(
      fmt::format("EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming' AND "
                  "sync_state = '{}')",
                  waits ? "sync" : "async"));
  // Commits begin to wait only once the checkpointer has read the setting, which this makes it do.
  primary.sql("CHECKPOINT");
  await(fmt::format("pg_last_wal_replay_lsn() >= '{}'",
                    primary.sql("SELECT pg_current_wal_flush_lsn()")));
}

void Postgres::promote() {
  sql("ALTER SYSTEM RESET synchronous_standby_names");
  sql("SELECT pg_reload_conf(), pg_promote(wait => false)");
  await("NOT pg_is_in_recovery()");
}

}  // namespace rigcast::test
