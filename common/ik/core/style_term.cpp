#include "common/ik/core/style_term.h"

#include <algorithm>

namespace rigcast::ik {
namespace {

// A style of no weight still has its latent point follow the pose, ready for when it gets some.
constexpr double kLeastShare = 1e-9;
// Beside a style, a posture counts as a Gaussian about its values, 0.01 rad wide.
constexpr double kPosturePrecision = 1e4;

}  // namespace

void StyleTerm::build(const Options& options, const Variables& variables,
                      std::span<const double> pose) {
  variables_ = &variables;
  pose_.assign(pose.begin(), pose.end());
  parts_.resize(options.styles.size());
  latent_columns_ = 0;
  double total_weight = 0;
  for (const StyleUse& use : options.styles) total_weight += use.weight;

  const std::span<const Variable> all = variables.all();
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    Part& part = parts_[index];
    part.use = &options.styles[index];
    part.share = std::max(part.use->weight / total_weight, kLeastShare);
    part.first_latent = latent_columns_;
    latent_columns_ += part.prior().latent_dimensions();
    part.variables.clear();
    for (const style::Coordinate& coordinate : part.prior().coordinates()) {
      const auto found =
          std::ranges::lower_bound(all, coordinate.pose_offset, {}, &Variable::pose_offset);
      const bool moves = found != all.end() && found->pose_offset == coordinate.pose_offset;
      part.variables.push_back(moves ? &*found : nullptr);
    }
  }
  align_parts();
}

// By weights alone, the narrower style would have its way until its share was almost gone. So each
// is first moved toward the other by the other's share, which gives them one average pose.
void StyleTerm::align_parts() {
  for (Part& part : parts_) {
    part.fit.shift.setZero(part.prior().precision().rows());
    for (const Part& other : parts_) {
      if (&other != &part)
        part.fit.shift += other.share * part.prior().way_to(other.prior(), pose_);
    }
  }
}

double StyleTerm::evaluate(style::Model model, const Values& values,
                           const Eigen::VectorXd& latents) {
  variables_->store(values, pose_);
  double cost = kPosturePrecision / 2 * variables_->posture_cost(values);
  for (Part& part : parts_) {
    part.fit.latent = latents.segment(part.first_latent, part.prior().latent_dimensions());
    part.prior().evaluate(model, pose_, part.fit);
    cost += part.share * part.fit.cost;
  }
  return cost;
}

void StyleTerm::linearise(const Values& values) {
  const int columns = variables_->columns() + latent_columns_;
  gradient_.setZero(columns);
  hessian_.setZero(columns, columns);
  for (Part& part : parts_) add_part(part);
  add_posture(values);
}

// With A for the features by the columns, the pose's block of the Hessian is A' P A / s2.
void StyleTerm::add_part(Part& part) {
  const style::Prior& prior = part.prior();
  const style::Fit& fit = part.fit;
  prior.differentiate(part.fit);
  find_gains(part);
  const int columns = variables_->columns();
  const int first = columns + part.first_latent;
  const int size = prior.latent_dimensions();

  half_mapped_.setZero(prior.precision().rows(), columns);
  add_by_columns(part, prior.precision(), 1, half_mapped_);
  transposed_ = half_mapped_.transpose();
  add_by_columns(part, transposed_, part.share / fit.prediction.variance,
                 hessian_.topRows(columns));
  add_by_columns(part, fit.by_features_and_latent.transpose(), part.share,
                 hessian_.middleRows(first, size));
  hessian_.block(first, first, size, size) = part.share * fit.by_latent_twice;

  add_by_columns(part, fit.by_features.transpose(), part.share,
                 Eigen::MatrixXd::Map(gradient_.data(), 1, columns));
  gradient_.segment(first, size) = part.share * fit.by_latent;
}

void StyleTerm::add_posture(const Values& values) {
  pull_.resize(variables_->columns());
  variables_->posture_pull(values, pull_);
  for (const Variable& variable : variables_->all()) {
    if (!variable.preferred) continue;
    for (int column = variable.column; column < variable.column + variable.columns(); ++column) {
      gradient_[column] -= kPosturePrecision * pull_[column];
      hessian_(column, column) += kPosturePrecision;
    }
  }
}

void StyleTerm::find_gains(const Part& part) {
  const std::span<const style::Coordinate> coordinates = part.prior().coordinates();
  gains_.resize(coordinates.size());
  for (std::size_t index = 0; index < coordinates.size(); ++index) {
    const Variable* variable = part.variables[index];
    if (variable == nullptr) continue;
    if (coordinates[index].turns()) {
      gains_[index] = style::turn_derivative(coordinates[index], pose_, part.fit.features) *
                      (variable->unit * variables_->ball(*variable).axes());
    } else {
      gains_[index](0, 0) = variable->unit / coordinates[index].unit;
    }
  }
}

// by_columns += factor * by_features * A, where A has one small block for each coordinate.
void StyleTerm::add_by_columns(const Part& part, const Eigen::MatrixXd& by_features, double factor,
                               Eigen::Ref<Eigen::MatrixXd> by_columns) const {
  const std::span<const style::Coordinate> coordinates = part.prior().coordinates();
  for (std::size_t index = 0; index < coordinates.size(); ++index) {
    const Variable* variable = part.variables[index];
    if (variable == nullptr) continue;
    for (int column = 0; column < variable->columns(); ++column) {
      for (int row = 0; row < coordinates[index].features(); ++row) {
        by_columns.col(variable->column + column) +=
            factor * gains_[index](row, column) * by_features.col(coordinates[index].feature + row);
      }
    }
  }
}

}  // namespace rigcast::ik
