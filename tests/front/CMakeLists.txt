lanesmith_test(front DEPENDS front emit)
