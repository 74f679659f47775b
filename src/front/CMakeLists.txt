lanesmith_library(front DEPENDS ir numeric)
