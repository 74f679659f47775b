lanesmith_library(report DEPENDS driver)
