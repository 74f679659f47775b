cmake_minimum_required(VERSION 3.25)
project(lanesmith VERSION 0.2.1 LANGUAGES C CXX
  DESCRIPTION "Superoptimizer and equivalence checker for the Ascend A5 vector unit")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed binary must still find libraries that came from outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Assertions stay on in a release build: a crash is better than a wrong verdict.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(LANESMITH_WERROR "Treat compiler warnings as errors" OFF)
option(LANESMITH_PCH "Precompile the standard headers" ON)
option(LANESMITH_TESTS "Build the tests and benchmarks" ON)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
find_package(Z3 REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
include(GNUInstallDirs)
include(Sanitizers)
include(Targets)

# Each folder depends only on folders before it.
foreach(folder support ir term numeric isa front exec prove cost analysis emit rules search opt driver report cli)
  add_subdirectory(src/${folder})
endforeach()

include(Package)
include(Install)
include(Debian)

if(LANESMITH_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
