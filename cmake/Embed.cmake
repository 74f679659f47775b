# Script behind lanesmith_embed: writes OUTPUT, which defines FUNCTION over the text files that match GLOB.
# Their names are relative to FOLDER.
file(GLOB_RECURSE names RELATIVE "${FOLDER}" ${GLOB})
list(SORT names)
set(code "#include \"support/files.h\"\n\nnamespace lanesmith::embedded {\n")
string(APPEND code "std::vector<NamedText> ${FUNCTION}() {\n  return {\n")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND code "    {\"${name}\", R\"__embedded__(${text})__embedded__\"},\n")
endforeach()
string(APPEND code "  };\n}\n}  // namespace lanesmith::embedded\n")
file(WRITE "${OUTPUT}" "${code}")
