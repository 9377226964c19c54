find_package(nlohmann_json REQUIRED)
rigcast_test(formats rigcast::formats rigcast::animation nlohmann_json::nlohmann_json)
