lanesmith_test(term DEPENDS term)
