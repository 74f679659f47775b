lanesmith_library(cost DEPENDS exec LINKS nlohmann_json::nlohmann_json)
