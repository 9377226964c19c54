rigcast_test(files rigcast::files)
