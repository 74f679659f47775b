# Run by cpack. Works out what the binary alone depends on: CPack's own scan would take in the CCE module, and
# make all of LLVM a requirement.
file(WRITE "${CPACK_LANESMITH_BUILD}/debian/control" "")
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 lanesmith
  WORKING_DIRECTORY "${CPACK_LANESMITH_BUILD}"
  OUTPUT_VARIABLE depends OUTPUT_STRIP_TRAILING_WHITESPACE
  ERROR_VARIABLE complaint RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "A .deb needs dpkg-dev, and a build that uses Debian's libraries. ${complaint}")
endif()
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${depends}")
