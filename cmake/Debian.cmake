# The Debian package that `cpack` makes of the installed files.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The lanesmith project")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds faster lowerings of vector kernels, proves them equivalent with Z3,\nand predicts their cycles.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_LANESMITH_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/DebianDepends.cmake")
if(TARGET lanesmith_clang)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-cpp19, libclang-common-19-dev, libstdc++-12-dev")
endif()
include(CPack)
