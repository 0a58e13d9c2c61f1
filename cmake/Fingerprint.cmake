# Run as a script: writes a header with a hash of SOURCES. Cached kernels are keyed on it, so a change to the
# code generator can never meet code from before the change.
set(hashes "")
foreach(source IN LISTS SOURCES)
  file(SHA256 "${source}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 fingerprint "${hashes}")
file(WRITE "${OUTPUT}" "#pragma once\ninline constexpr const char* compiler_fingerprint = \"${fingerprint}\";\n")
