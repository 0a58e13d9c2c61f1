find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

find_package(LLVM 22.1 REQUIRED CONFIG)
# Linked statically, LLVM adds 4 ms to each start and not 14.
llvm_map_components_to_libnames(llvm_libraries orcjit nativecodegen)
add_library(llvm_jit INTERFACE)
target_include_directories(llvm_jit SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(llvm_jit INTERFACE ${llvm_libraries})

# glslang's package file needs these targets and does not find them itself.
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)
find_package(SPIRV-Headers REQUIRED)
# Only its headers are used: the loader is opened while the program runs.
find_package(Vulkan REQUIRED)

find_package(embree REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_package(OpenImageDenoise 2 QUIET CONFIG PATHS "${PROJECT_SOURCE_DIR}/.dependencies/denoiser")
find_package(assimp REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
