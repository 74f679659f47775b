lanesmith_library(emit DEPENDS ir)
