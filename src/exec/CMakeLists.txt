lanesmith_library(exec DEPENDS isa)
