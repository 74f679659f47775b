lanesmith_test(prove DEPENDS prove front)
