lanesmith_library(analysis DEPENDS exec isa)
