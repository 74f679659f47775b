lanesmith_library(cost DEPENDS exec LINKS TBB::tbb nlohmann_json::nlohmann_json)
