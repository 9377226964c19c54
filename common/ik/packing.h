#pragma once

#include <span>
#include <vector>

#include "common/ik/answer.h"
#include "common/ik/problem.h"

// Reading and writing the packed rows of batches and paths.
namespace rigcast::ik {

// Refuses bad numbers, and normalises quaternions.
void read_targets(std::span<const double> row, Problem& problem);
void read_seed(const Skeleton& skeleton, std::span<const int> joints, std::span<const double> row,
               std::span<double> pose);

// How many rows `targets` holds. Throws unless they are whole and `rows` has room for just those.
std::size_t count_rows(const Problem& problem, std::span<const double> targets);
std::size_t count_rows(const Problem& problem, std::span<const double> targets, int values_per_row,
                       const Rows& rows);

void write_row(const Skeleton& skeleton, std::span<const int> joints, const Answer& answer,
               std::size_t row, const Rows& rows);

}  // namespace rigcast::ik
