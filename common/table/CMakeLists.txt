find_library(RIGCAST_LIBCSV csv REQUIRED)

rigcast_library(table PRIVATE rigcast::model ${RIGCAST_LIBCSV})
