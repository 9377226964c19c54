pkg_check_modules(FCL REQUIRED IMPORTED_TARGET fcl)
rigcast_library(fcl_peer PUBLIC rigcast::model PRIVATE PkgConfig::FCL)
