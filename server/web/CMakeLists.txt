find_package(Boost 1.74 CONFIG REQUIRED)
rigcast_library(web HEADERS options.h server.h PUBLIC rigcast::api
                PRIVATE rigcast::logs Boost::headers OpenSSL::SSL Threads::Threads)
target_compile_definitions(rigcast-lib-web PRIVATE BOOST_BEAST_USE_STD_STRING_VIEW)
# Asio 1.74 uses std::exchange without including it.
target_compile_options(rigcast-lib-web PRIVATE "SHELL:-include utility")
rigcast_embed_page(rigcast-lib-web)
