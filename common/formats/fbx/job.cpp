#include "common/formats/fbx/job.h"

#include "common/base/error.h"
#include "common/formats/reading/text.h"
#include "common/model/validate.h"

namespace rigcast::formats::fbx {
namespace {

constexpr std::size_t kNumbersForAnyFile = 16'000'000;
constexpr std::size_t kNumbersPerByte = 32;

}  // namespace

Job::Job(const Scene& scene)
    : scene_(scene),
      numbers_left_(kNumbersForAnyFile + kNumbersPerByte * scene.document().expanded_bytes) {}

void Job::spend(std::size_t numbers) {
  if (numbers > numbers_left_) {
    refuse("its meshes and takes would expand out of all proportion to the file's size");
  }
  numbers_left_ -= numbers;
}

std::vector<double> Job::numbers(const Record& record) {
  if (const auto* array = record.values.empty() ? nullptr : std::get_if<Array>(&record.values[0])) {
    spend(array->count + array->bytes.size() / 8);
    return in_context("array", record.name, [&] {
      return array->type == Array::kText ? ascii_numbers(*array) : binary_numbers(*array);
    });
  }
  spend(record.values.size());
  std::vector<double> listed(record.values.size());
  for (std::size_t i = 0; i < listed.size(); ++i) listed[i] = record.number(i);
  return listed;
}

Eigen::Affine3d Job::matrix(const Record& owner, std::string_view name) {
  const std::vector<double> columns = numbers(owner[name]);
  if (columns.size() != 16) refuse("its {} has {} numbers, not 16", name, columns.size());
  require_finite(columns, name);
  Eigen::Affine3d transform{Eigen::Matrix4d(columns.data())};
  transform.makeAffine();
  return transform;
}

void Job::note(const std::string& outcome, std::string_view thing) {
  notes_[outcome].insert(excerpt(thing));
}

void Job::warn_of_notes(const std::string& file, Sources& sources) const {
  for (const auto& [outcome, things] : notes_) {
    sources.warn(fmt::format("file '{}': {}: {}", file, outcome,
                             brief_list(std::vector(things.begin(), things.end()))));
  }
}

}  // namespace rigcast::formats::fbx
