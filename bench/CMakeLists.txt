# Benchmark programs.

add_executable(search_bench search.cpp ../tests/search/enumeration.cpp ../tests/search/problems.cpp)
target_include_directories(search_bench PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(search_bench PRIVATE lanesmith_search TBB::tbb)

add_executable(prover_bench prover.cpp)
target_link_libraries(prover_bench PRIVATE lanesmith_prove lanesmith_front z3::libz3)

add_executable(cost_bench cost.cpp)
# It measures what one prediction costs the optimizer, so it allocates as that does.
target_link_libraries(cost_bench PRIVATE lanesmith_cost lanesmith_front allocator)
