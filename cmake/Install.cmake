# What `cmake --install` copies.

install(TARGETS lanesmith)
install(FILES README.md README.zh.md TYPE DOC)
install(DIRECTORY docs examples results TYPE DOC USE_SOURCE_PERMISSIONS)
install(DIRECTORY specs search rules DESTINATION "${CMAKE_INSTALL_DATADIR}/lanesmith")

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
