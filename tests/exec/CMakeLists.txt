lanesmith_test(exec DEPENDS exec front)
