rigcast_test(mesh_ik rigcast::mesh_trials)
