# The helpers that every folder's CMakeLists.txt uses.

add_library(lanesmith_options INTERFACE)
target_include_directories(lanesmith_options INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(lanesmith_options INTERFACE fmt::fmt)
target_compile_options(lanesmith_options INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${LANESMITH_WERROR}>:-Werror>)
# What x86-64 does by default, so that every host computes the same.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(lanesmith_options INTERFACE -fsigned-char -ffp-contract=off)
endif()
# A precompiled header that holds no time stamps can come from a compiler cache.
if(LANESMITH_PCH AND CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  target_compile_options(lanesmith_options INTERFACE "SHELL:-Xclang -fno-pch-timestamp")
endif()
target_link_options(lanesmith_options INTERFACE LINKER:--gc-sections)

# Gives TARGET the project's include path, warnings and precompiled header.
function(lanesmith_configure target)
  target_link_libraries(${target} PUBLIC lanesmith_options)
  if(NOT LANESMITH_PCH)
    return()
  endif()
  get_target_property(type ${target} TYPE)
  if(target STREQUAL "lanesmith_support")
    target_precompile_headers(${target} PRIVATE "${PROJECT_SOURCE_DIR}/src/support/precompiled.h")
  elseif(type STREQUAL "STATIC_LIBRARY")
    target_precompile_headers(${target} REUSE_FROM lanesmith_support)
  endif()
endfunction()

# lanesmith_library(NAME [DEPENDS folder...] [LINKS library...] [EXCLUDE regex])
# Makes lanesmith_NAME from the .cpp files in and below the current folder.
function(lanesmith_library name)
  cmake_parse_arguments(ARG "" "EXCLUDE" "DEPENDS;LINKS" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
  if(ARG_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${ARG_EXCLUDE}")
  endif()
  list(TRANSFORM ARG_DEPENDS PREPEND lanesmith_)
  add_library(lanesmith_${name} STATIC ${sources})
  target_link_libraries(lanesmith_${name} PUBLIC ${ARG_DEPENDS} PRIVATE ${ARG_LINKS})
  lanesmith_configure(lanesmith_${name})
endfunction()

# lanesmith_embed(TARGET FUNCTION FOLDER [GLOB...])
# Compiles the files below FOLDER, or those that match a GLOB, into TARGET, as
# `std::vector<NamedText> lanesmith::embedded::FUNCTION()`.
function(lanesmith_embed target function folder)
  set(glob "*")
  if(ARGN)
    set(glob "${ARGN}")
  endif()
  list(TRANSFORM glob PREPEND "${folder}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${glob})
  set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp")
  list(JOIN glob "$<SEMICOLON>" glob)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${folder}" "-DGLOB=${glob}" "-DFUNCTION=${function}" "-DOUTPUT=${output}"
            -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS ${files} "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    COMMENT "Embedding ${function}" VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
