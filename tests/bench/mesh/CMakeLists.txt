rigcast_program(bench-mesh rigcast::bench rigcast::mesh_trials)
