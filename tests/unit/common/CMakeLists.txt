find_package(nlohmann_json REQUIRED)
rigcast_test(unit-common rigcast::batch_fk rigcast::fcl_peer rigcast::formats-internals rigcast::humanoid rigcast::ik-internals
             rigcast::mesh-internals rigcast::mesh_trials rigcast::planning
             rigcast::wire_ik rigcast::wire_mesh
             nlohmann_json::nlohmann_json)
# These judge the solver with arithmetic of their own, which is too slow when not optimised.
target_compile_options(test-unit-common PRIVATE $<$<NOT:$<CONFIG:Sanitize>>:-O1>)
