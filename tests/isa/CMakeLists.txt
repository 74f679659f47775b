lanesmith_test(isa DEPENDS isa)
