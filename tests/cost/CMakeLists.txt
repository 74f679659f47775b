lanesmith_test(cost DEPENDS cost)
