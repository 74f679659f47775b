lanesmith_test(analysis DEPENDS analysis front)
