# Defines z3::libz3. Debian's libz3-dev ships no CMake package, so look for the files themselves.
find_path(Z3_INCLUDE_DIR z3++.h PATH_SUFFIXES z3)
find_library(Z3_LIBRARY z3)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Z3 REQUIRED_VARS Z3_LIBRARY Z3_INCLUDE_DIR)

if(Z3_FOUND AND NOT TARGET z3::libz3)
  add_library(z3::libz3 UNKNOWN IMPORTED)
  set_target_properties(z3::libz3 PROPERTIES
    IMPORTED_LOCATION "${Z3_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${Z3_INCLUDE_DIR}")
  # A Z3 from conda-forge needs the newer libstdc++ that lies beside it, so the linker must look there first.
  cmake_path(GET Z3_LIBRARY PARENT_PATH z3_folder)
  if(EXISTS "${z3_folder}/libstdc++.so")
    add_link_options("-L${z3_folder}")
  endif()
endif()
