rigcast_test(state rigcast::state rigcast::store)
