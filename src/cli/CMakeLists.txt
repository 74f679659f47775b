lanesmith_library(cli DEPENDS report LINKS CLI11::CLI11 TBB::tbb Threads::Threads nlohmann_json::nlohmann_json EXCLUDE "^main\\.cpp$")

add_executable(lanesmith main.cpp)
target_link_libraries(lanesmith PRIVATE lanesmith_cli)
# Proofs and searches spend up to a third of their time in the C library's allocator. A sanitizer brings its own.
find_package(mimalloc QUIET GLOBAL)
add_library(allocator INTERFACE)
if(mimalloc_FOUND AND NOT LANESMITH_SANITIZE)
  # The standard `new` comes first: that of mimalloc aborts where it should throw.
  target_link_libraries(allocator INTERFACE stdc++ mimalloc)
endif()
target_link_libraries(lanesmith PRIVATE allocator)
set_target_properties(lanesmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The binary loads this module when it meets CCE, so building one must build the other.
if(TARGET lanesmith_clang)
  add_dependencies(lanesmith lanesmith_clang)
endif()
