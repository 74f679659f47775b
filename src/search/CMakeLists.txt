lanesmith_library(search DEPENDS analysis cost prove LINKS TBB::tbb)
