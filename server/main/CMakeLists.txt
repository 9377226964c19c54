find_package(CLI11 REQUIRED)
rigcast_program(rigcast-server rigcast::importer rigcast::logs rigcast::grpc_server
                rigcast::cluster rigcast::postgres_store rigcast::sqlite_store rigcast::web CLI11::CLI11)
target_compile_definitions(rigcast-server PRIVATE RIGCAST_VERSION="${PROJECT_VERSION}")
