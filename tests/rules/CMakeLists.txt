lanesmith_test(rules DEPENDS rules)
