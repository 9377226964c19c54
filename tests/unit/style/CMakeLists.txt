rigcast_test(style rigcast::ik)
target_sources(test-style PRIVATE ../ik/fixtures.cpp)
