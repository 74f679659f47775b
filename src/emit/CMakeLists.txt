lanesmith_library(emit DEPENDS analysis ir numeric cce)
