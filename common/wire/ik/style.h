#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/ik/problem.h"
#include "common/ik/style/style.h"
#include "rigcast/v1/style.pb.h"

namespace rigcast::wire {

// The stored form. It reads back bit for bit, and equal styles give equal bytes.
std::string encode_style(const style::Style& style);
style::Style decode_style(std::string_view bytes);

// Gives the style of that name, made ready for the skeleton that is to be solved, or throws.
using FindPrior = std::function<std::shared_ptr<const style::Prior>(const std::string& name)>;

std::vector<ik::StyleUse> read_styles(const v1::StyleChoice& choice, const FindPrior& find);

// `latents` are an answer's, to a problem that had these styles.
void write_style_result(std::span<const ik::StyleUse> styles,
                        std::span<const std::vector<double>> latents, v1::StyleResult& out);

void write(const Eigen::Vector2d& map_point, v1::MapPoint& out);

}  // namespace rigcast::wire
