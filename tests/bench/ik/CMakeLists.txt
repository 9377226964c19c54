find_package(CLI11 REQUIRED)
rigcast_program(bench-ik rigcast::workload CLI11::CLI11)
