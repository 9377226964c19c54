rigcast_library(model PUBLIC Eigen3::Eigen fmt::fmt)
