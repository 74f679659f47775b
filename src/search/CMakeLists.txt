lanesmith_library(search DEPENDS cost prove LINKS TBB::tbb)
