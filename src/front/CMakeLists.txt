add_subdirectory(cce)
lanesmith_library(front DEPENDS ir numeric cce EXCLUDE "^cce/")
