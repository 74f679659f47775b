lanesmith_test(search DEPENDS search LINKS TBB::tbb)
