# Interfaces alone: whatever links this and not rigcast::store cannot come to depend on SQL.
add_library(rigcast-lib-journal INTERFACE)
add_library(rigcast::journal ALIAS rigcast-lib-journal)
set(root ${PROJECT_BINARY_DIR}/include/journal)
file(MAKE_DIRECTORY ${root})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/journal SYMBOLIC)
target_include_directories(rigcast-lib-journal INTERFACE ${root})
target_link_libraries(rigcast-lib-journal INTERFACE rigcast::model)
