lanesmith_library(ir DEPENDS support)
