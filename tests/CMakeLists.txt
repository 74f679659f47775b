find_package(Catch2 REQUIRED)

# What every unit test links: Catch2's main, for version 2 or 3, and the helpers in harness/.
file(GLOB harness CONFIGURE_DEPENDS harness/*.cpp)
add_library(test_harness STATIC ${harness})
target_include_directories(test_harness PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_harness PUBLIC lanesmith_options Catch2::Catch2)
target_compile_definitions(test_harness PUBLIC LANESMITH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The code under test is optimized. Optimizing the assertions too would only slow the build.
target_compile_options(test_harness PUBLIC -O0)

# lanesmith_test(NAME [DEPENDS folder...] [LINKS library...])
# Makes and registers NAME_test from the .cpp files in and below the current folder.
function(lanesmith_test name)
  cmake_parse_arguments(ARG "" "" "DEPENDS;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(TRANSFORM ARG_DEPENDS PREPEND lanesmith_)
  add_executable(${name}_test ${sources})
  target_link_libraries(${name}_test PRIVATE test_harness ${ARG_DEPENDS} ${ARG_LINKS})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  if(LANESMITH_PCH)
    target_precompile_headers(${name}_test PRIVATE
      "${PROJECT_SOURCE_DIR}/src/support/precompiled.h" "${PROJECT_SOURCE_DIR}/tests/harness/catch.h")
  endif()
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

# lanesmith itself never links MLIR. The end-to-end tests that need it look in this place.
if(NOT EXISTS /usr/lib/llvm-19/lib/cmake/mlir)
  message(STATUS "MLIR 19 was not found, so the tests that build the exported rules into a compiler will be "
    "skipped. Install libmlir-19-dev and mlir-19-tools to run them.")
endif()
