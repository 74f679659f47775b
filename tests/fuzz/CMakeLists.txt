# Each target runs under libFuzzer with LANESMITH_FUZZ. In any other build it runs under mutate.cpp.
add_library(fuzz_driver OBJECT $<IF:$<BOOL:${LANESMITH_FUZZ}>,libfuzzer.cpp,mutate.cpp>)
target_link_libraries(fuzz_driver PUBLIC lanesmith_support)
target_link_options(fuzz_driver PUBLIC $<$<BOOL:${LANESMITH_FUZZ}>:-fsanitize=fuzzer>)

# lanesmith_fuzzer(NAME RUNS count SEEDS folder... DEPENDS library...)
function(lanesmith_fuzzer name)
  cmake_parse_arguments(ARG "" "RUNS" "SEEDS;DEPENDS" ${ARGN})
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver ${ARG_DEPENDS})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # libFuzzer adds what it finds to the first folder.
  set(corpus "${PROJECT_BINARY_DIR}/corpus/${name}")
  file(MAKE_DIRECTORY "${corpus}")
  list(TRANSFORM ARG_SEEDS PREPEND "${PROJECT_SOURCE_DIR}/")
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=${ARG_RUNS} "${corpus}" ${ARG_SEEDS})
endfunction()

lanesmith_fuzzer(mlir RUNS 4000 SEEDS examples tests/front/cases DEPENDS lanesmith_front lanesmith_emit)
lanesmith_fuzzer(specs RUNS 500 SEEDS tests/fuzz/seeds/specs DEPENDS lanesmith_isa)
lanesmith_fuzzer(table RUNS 4000 SEEDS tests/fuzz/seeds/table DEPENDS lanesmith_rules)
lanesmith_fuzzer(npy RUNS 20000 SEEDS tests/fuzz/seeds/npy DEPENDS lanesmith_cli)
