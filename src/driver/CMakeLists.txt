lanesmith_library(driver DEPENDS rules search LINKS TBB::tbb nlohmann_json::nlohmann_json)
