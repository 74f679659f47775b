lanesmith_library(rules DEPENDS cost prove front emit LINKS TBB::tbb nlohmann_json::nlohmann_json)
