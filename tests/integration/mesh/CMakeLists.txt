rigcast_test(mesh rigcast::harness rigcast::mesh_trials rigcast::mirror)
