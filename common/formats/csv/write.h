#pragma once

#include <string>

#include "common/formats/writing/job.h"

namespace rigcast::formats {

// One clip, or else the pose, as a table that read_csv_clip() reads back.
std::string write_csv(ExportJob& job);

}  // namespace rigcast::formats
