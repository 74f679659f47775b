lanesmith_library(prove DEPENDS exec LINKS TBB::tbb)
