lanesmith_library(numeric DEPENDS ir term)
