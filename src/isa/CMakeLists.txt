lanesmith_library(isa DEPENDS numeric)
