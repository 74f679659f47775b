lanesmith_library(emit DEPENDS ir numeric cce)
