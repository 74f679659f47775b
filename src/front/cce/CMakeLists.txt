set(module_name lanesmith-clang.so)
set(module_folder "${CMAKE_INSTALL_LIBDIR}/lanesmith")
file(RELATIVE_PATH from_binary "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/lanesmith")

lanesmith_library(cce DEPENDS ir numeric LINKS ${CMAKE_DL_LIBS} nlohmann_json::nlohmann_json EXCLUDE "^clang/")
lanesmith_embed(lanesmith_cce cceHeaders "${CMAKE_CURRENT_SOURCE_DIR}/include")
set_source_files_properties(parser.cpp PROPERTIES COMPILE_DEFINITIONS
  "LANESMITH_MODULE_NAME=\"${module_name}\";LANESMITH_MODULE_FOLDER=\"${from_binary}\"")

# Clang is linked into a module of its own, so that a command that reads no CCE never loads it.
set(LANESMITH_CLANG_ROOT /usr/lib/llvm-19 CACHE PATH "Where Clang 19 is installed")
set(search PATHS "${LANESMITH_CLANG_ROOT}" NO_DEFAULT_PATH)
find_path(CLANG_INCLUDE_DIR clang/AST/Expr.h ${search} PATH_SUFFIXES include)
find_path(CLANG_LLVM_INCLUDE_DIR llvm/Support/VirtualFileSystem.h ${search} PATH_SUFFIXES include)
find_path(CLANG_RESOURCE_DIR include/stddef.h ${search} PATH_SUFFIXES lib/clang/19 lib64/clang/19)
find_library(CLANG_CPP_LIBRARY clang-cpp ${search} PATH_SUFFIXES lib lib64)
find_library(CLANG_LLVM_LIBRARY NAMES LLVM-19 LLVM ${search} PATH_SUFFIXES lib lib64)
if(NOT (CLANG_INCLUDE_DIR AND CLANG_LLVM_INCLUDE_DIR AND CLANG_RESOURCE_DIR AND CLANG_CPP_LIBRARY
        AND CLANG_LLVM_LIBRARY))
  message(WARNING "Clang 19 is not in ${LANESMITH_CLANG_ROOT}, so this build will not read or write CCE. "
    "Install libclang-cpp19-dev, libclang-19-dev and llvm-19-dev, or set LANESMITH_CLANG_ROOT.")
  return()
endif()

file(GLOB module_sources CONFIGURE_DEPENDS clang/*.cpp)
add_library(lanesmith_clang MODULE ${module_sources})
target_include_directories(lanesmith_clang SYSTEM PRIVATE "${CLANG_INCLUDE_DIR}" "${CLANG_LLVM_INCLUDE_DIR}")
target_link_libraries(lanesmith_clang PRIVATE lanesmith_ir "${CLANG_CPP_LIBRARY}" "${CLANG_LLVM_LIBRARY}")
target_compile_definitions(lanesmith_clang PRIVATE LANESMITH_CLANG_RESOURCES="${CLANG_RESOURCE_DIR}"
  LANESMITH_CLANG_DRIVER="${LANESMITH_CLANG_ROOT}/bin/clang++")
# GCC finds null pointers in Clang's inline functions, where there are none.
target_compile_options(lanesmith_clang PRIVATE -Wno-nonnull)
# Clang may have been built without RTTI. But a sanitizer checks the type of each object that the module hands over.
if(NOT LANESMITH_SANITIZE)
  target_compile_options(lanesmith_clang PRIVATE -fno-rtti)
endif()
# A unity build reads Clang's headers once.
set_target_properties(lanesmith_clang PROPERTIES
  UNITY_BUILD ON PREFIX "" SUFFIX "" OUTPUT_NAME ${module_name} LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS lanesmith_clang LIBRARY DESTINATION "${module_folder}")
