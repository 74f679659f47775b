# A project of its own, which sees only an installed lanesmith.
cmake_minimum_required(VERSION 3.25)
project(example-opt LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/mlir)
find_package(lanesmith REQUIRED)

lanesmith_add_rules(rules)
lanesmith_add_mlir_glue(glue rules)

add_executable(example-opt example-opt.cpp)
target_link_libraries(example-opt PRIVATE glue MLIR LLVM)
