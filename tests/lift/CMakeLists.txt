lanesmith_test(lift DEPENDS search front)
