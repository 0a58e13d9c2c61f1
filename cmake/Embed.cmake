# Run as a script: writes a C++ function that gives the text of each of FILES by its path below ROOT.
set(code "#include <string_view>\nnamespace isolume::glsl {\nconst char* built_in_file(std::string_view name) {\n")
foreach(file IN LISTS FILES)
  file(READ "${file}" text)
  file(RELATIVE_PATH name "${ROOT}" "${file}")
  string(APPEND code "if (name == \"${name}\") return R\"glsl(${text})glsl\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${code}return nullptr;\n}\n}\n")
