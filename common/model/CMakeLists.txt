# Eigen is only headers, so whoever links the installed client does not need it.
rigcast_library(model PUBLIC $<BUILD_INTERFACE:Eigen3::Eigen> rigcast::base)
