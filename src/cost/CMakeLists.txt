lanesmith_library(cost DEPENDS prove LINKS TBB::tbb nlohmann_json::nlohmann_json)
