if(TARGET lanesmith_clang)
  lanesmith_test(cce DEPENDS front emit exec)
  add_dependencies(cce_test lanesmith_clang)
endif()
