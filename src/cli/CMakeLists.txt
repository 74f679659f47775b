lanesmith_library(cli DEPENDS report LINKS CLI11::CLI11 TBB::tbb Threads::Threads nlohmann_json::nlohmann_json EXCLUDE "^main\\.cpp$")

add_executable(lanesmith main.cpp)
target_link_libraries(lanesmith PRIVATE lanesmith_cli)
set_target_properties(lanesmith PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# The binary loads this module when it meets CCE, so building one must build the other.
if(TARGET lanesmith_clang)
  add_dependencies(lanesmith lanesmith_clang)
endif()
