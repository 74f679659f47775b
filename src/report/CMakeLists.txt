lanesmith_library(report DEPENDS driver)
lanesmith_embed(lanesmith_report reportAssets "${CMAKE_CURRENT_SOURCE_DIR}/assets")
