#pragma once

#include <gmock/gmock.h>

#include <Eigen/Core>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "common/base/error.h"
#include "common/model/edit.h"
#include "rigcast/v1/pose_service.pb.h"
#include "server/live/registry.h"
#include "server/store/sqlite/store.h"
#include "tests/support/paths.h"

namespace rigcast::state {

MATCHER_P2(is_error, code, text, "") {
  *result_listener << arg.what();
  return arg.code() == code && std::string(arg.what()).find(text) != std::string::npos;
}

#define EXPECT_FAILS(statement, code, text) \
  EXPECT_THAT([&] { (void)(statement); }, ::testing::Throws<Error>(is_error(ErrorCode::code, text)))

// A flat body: "spine" turns at the origin, and carries two arms of three unit links each. Their
// joints are left0..2 and right0..2, limited to 3 radians, and their tips left_hand and right_hand.
Rig two_armed_body();

v1::Goal reach(const std::string& node, const Eigen::Vector3d& position);

// Counts the records read, and fails appends on demand.
class ObservedJournal : public journal::Journal {
 public:
  explicit ObservedJournal(journal::Journal& real) : real_(real) {}

  journal::Revision append(std::string_view rig, journal::Revision expected,
                           const journal::Change& change) override;
  [[nodiscard]] std::vector<journal::Entry> read(std::string_view rig, journal::Revision from,
                                                 std::size_t limit) const override;
  [[nodiscard]] journal::Head head(std::string_view rig) const override { return real_.head(rig); }
  void summarise(std::string_view rig, journal::Revision revision,
                 const std::string& summary) override {
    real_.summarise(rig, revision, summary);
  }
  [[nodiscard]] std::size_t rig_count() const override { return real_.rig_count(); }
  [[nodiscard]] std::vector<std::string> assets(std::string_view rig) const override {
    return real_.assets(rig);
  }
  [[nodiscard]] std::vector<std::string> rigs() const override { return real_.rigs(); }
  [[nodiscard]] std::optional<journal::Entry> snapshot(std::string_view rig,
                                                       journal::Revision at_most) const override {
    return real_.snapshot(rig, at_most);
  }
  [[nodiscard]] std::optional<std::string> recall(std::string_view rig,
                                                  std::string_view request_id) const override {
    return real_.recall(rig, request_id);
  }

  std::atomic<bool> full = false;
  mutable std::atomic<std::size_t> records_read = 0;

 private:
  journal::Journal& real_;
};

// A registry on a real data folder, with two_armed_body() loaded as "body" at revision 1.
class StateTest : public ::testing::Test {
 protected:
  StateTest();

  // Closes the folder and opens it again.
  void restart(RegistryOptions options = {});

  Receipt load(const std::string& name, Rig rig, bool replace = false);
  Receipt set(const std::map<std::string, double>& joints, const std::string& user = "ann");
  Receipt edit(const Edit& edit, const std::string& user = "ann");
  Receipt pin(const v1::Goal& goal, bool yielding = false);
  Receipt save_pose(const std::string& name);

  [[nodiscard]] std::shared_ptr<const Snapshot> now() const { return registry->snapshot("body"); }
  [[nodiscard]] double shown(const std::string& joint) const;
  [[nodiscard]] double stored(const std::string& joint) const;
  [[nodiscard]] Eigen::Vector3d position(const std::string& node) const;
  [[nodiscard]] double miss(const v1::Goal& goal) const;

  test::TempDir folder;
  std::unique_ptr<store::Store> store;
  std::unique_ptr<ObservedJournal> journal;
  std::unique_ptr<Registry> registry;
};

// Above the solver's default tolerance for this body.
inline constexpr double kReached = 1e-4;

}  // namespace rigcast::state
