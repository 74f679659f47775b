lanesmith_library(report DEPENDS driver LINKS nlohmann_json::nlohmann_json)
lanesmith_embed(lanesmith_report reportAssets "${CMAKE_CURRENT_SOURCE_DIR}/assets")
