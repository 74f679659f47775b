lanesmith_library(driver DEPENDS opt rules search LINKS TBB::tbb nlohmann_json::nlohmann_json)
