rigcast_library(web_client PUBLIC rigcast::messages PRIVATE rigcast::base rigcast::harness OpenSSL::SSL)
