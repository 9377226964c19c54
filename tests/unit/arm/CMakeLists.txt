rigcast_test(arm rigcast::arm rigcast::batch_fk rigcast::simd)
