rigcast_program(bench-playback rigcast::bench rigcast::harness rigcast::animation rigcast::wire)
add_dependencies(bench-playback rigcast-server)
