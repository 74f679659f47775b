# The CMake package through which a compiler's build uses the installed lanesmith.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/lanesmith")
set(RULES_FOLDER "${CMAKE_INSTALL_DATADIR}/lanesmith/rules")

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/lanesmithConfig.cmake.in"
  "${PROJECT_BINARY_DIR}/package/lanesmithConfig.cmake"
  INSTALL_DESTINATION "${package_folder}" PATH_VARS CMAKE_INSTALL_BINDIR RULES_FOLDER)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/lanesmithConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/package/lanesmithConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/lanesmithConfigVersion.cmake"
        DESTINATION "${package_folder}")
