find_library(RIGCAST_LIBCSV csv REQUIRED)

rigcast_library(table PRIVATE rigcast::base ${RIGCAST_LIBCSV})
