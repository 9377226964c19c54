rigcast_test(deform rigcast::deform)
