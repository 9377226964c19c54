rigcast_test(model rigcast::model)
