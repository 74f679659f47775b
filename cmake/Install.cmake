# What `cmake --install` copies, and the Debian package that `cpack` makes of it.

install(TARGETS lanesmith)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs examples results TYPE DOC OPTIONAL)
install(DIRECTORY specs search rules DESTINATION "${CMAKE_INSTALL_DATADIR}/lanesmith" OPTIONAL)

# Installs what `lanesmith ARGN` prints as DATADIR/PATH. The binary describes itself, so these cannot go stale.
function(lanesmith_install_printed path)
  set(file "${PROJECT_BINARY_DIR}/share/${path}")
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/${folder}")
  list(JOIN ARGN " " arguments)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:lanesmith>\" ${arguments}
                                OUTPUT_FILE \"${file}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}")
endfunction()

lanesmith_install_printed(man/man1/lanesmith.1 manual)
lanesmith_install_printed(bash-completion/completions/lanesmith completion bash)
lanesmith_install_printed(zsh/vendor-completions/_lanesmith completion zsh)
lanesmith_install_printed(fish/vendor_completions.d/lanesmith.fish completion fish)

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
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-cpp19, libclang-common-19-dev")
endif()
include(CPack)
