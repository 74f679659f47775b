lanesmith_library(term DEPENDS support LINKS z3::libz3)
