# Instrumented builds. Both options apply to every target, so give such a build a folder of its own.
set(LANESMITH_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
option(LANESMITH_FUZZ "Link the targets in tests/fuzz with libFuzzer (needs Clang)" OFF)

if(LANESMITH_SANITIZE)
  add_compile_options(-fsanitize=${LANESMITH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options(-fsanitize=${LANESMITH_SANITIZE})
endif()

if(LANESMITH_FUZZ)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "LANESMITH_FUZZ needs Clang: configure with -DCMAKE_CXX_COMPILER=clang++-19")
  endif()
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()
