# Each folder is a library. It sees the headers of those that it names in USES and of no others, because each
# library's include path holds a link to its own folder alone.
function(add_room name)
  cmake_parse_arguments(PARSE_ARGV 1 room "" "" "USES;LINKS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  set(include_root "${CMAKE_CURRENT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${include_root}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${include_root}/${name}" SYMBOLIC)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM room_USES PREPEND isolume_)
  add_library(isolume_${name} STATIC ${sources})
  target_include_directories(isolume_${name} PUBLIC "${include_root}")
  target_link_libraries(isolume_${name} PUBLIC ${room_USES} PRIVATE ${room_LINKS} fmt::fmt)
  # Reading these is a third of the time to compile a file.
  if(name STREQUAL base)
    target_precompile_headers(isolume_base PRIVATE <algorithm> <array> <chrono> <cmath> <filesystem> <fmt/format.h>
                              <functional> <map> <memory> <optional> <ranges> <set> <unordered_map> <variant> <vector>)
  else()
    target_precompile_headers(isolume_${name} REUSE_FROM isolume_base)
  endif()
endfunction()

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS ir/* staged/* device/* glsl/*)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(
  OUTPUT "${generated}/compiler_fingerprint.hpp"
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${compiler_sources}" "-DOUTPUT=${generated}/compiler_fingerprint.hpp"
          -P "${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake"
  DEPENDS ${compiler_sources}
  VERBATIM)

add_room(base LINKS PkgConfig::xxhash)
target_sources(isolume_base PRIVATE "${generated}/compiler_fingerprint.hpp")
target_include_directories(isolume_base PRIVATE "${generated}")
add_room(ir USES base)
add_room(staged USES ir)
add_room(device USES staged LINKS llvm_jit Vulkan::Headers SPIRV-Headers::SPIRV-Headers TBB::tbb ${CMAKE_DL_LIBS})
add_room(glsl USES staged
         LINKS glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Headers::SPIRV-Headers
               nlohmann_json::nlohmann_json)
file(GLOB_RECURSE built_in_files CONFIGURE_DEPENDS glsl/built_in/*)
add_custom_command(
  OUTPUT "${generated}/built_in_files.cpp"
  COMMAND "${CMAKE_COMMAND}" "-DFILES=${built_in_files}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}/glsl/built_in"
          "-DOUTPUT=${generated}/built_in_files.cpp" -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS ${built_in_files}
  VERBATIM)
target_sources(isolume_glsl PRIVATE "${generated}/built_in_files.cpp")
add_room(field USES device)
add_room(image USES base LINKS OpenEXR::OpenEXR PNG::PNG PkgConfig::stb TBB::tbb)
if(OpenImageDenoise_FOUND)
  target_link_libraries(isolume_image PRIVATE OpenImageDenoise)
  target_compile_definitions(isolume_image PRIVATE ISOLUME_HAS_DENOISER)
endif()
add_room(triangles USES image LINKS assimp::assimp TBB::tbb)
add_room(scene USES image LINKS tomlplusplus::tomlplusplus)
add_room(optics USES staged scene LINKS TBB::tbb)

# How much light rough surfaces return is integrated while building, by the kernels' own formulas.
add_executable(tabulate_albedo optics/tabulate/main.cpp optics/microfacet.cpp optics/warps.cpp)
target_include_directories(tabulate_albedo PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include/optics")
target_link_libraries(tabulate_albedo PRIVATE isolume_device fmt::fmt)
add_custom_command(
  OUTPUT "${generated}/albedo_grid.cpp"
  COMMAND tabulate_albedo "${generated}/albedo_grid.cpp"
  DEPENDS tabulate_albedo VERBATIM)
target_sources(isolume_optics PRIVATE "${generated}/albedo_grid.cpp")

add_room(render USES field optics triangles LINKS embree TBB::tbb)
add_room(api USES glsl render LINKS TBB::tbb)
add_room(app USES api LINKS nlohmann_json::nlohmann_json)

add_executable(isolume app/main.cpp)
target_compile_definitions(isolume PRIVATE "ISOLUME_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(isolume PRIVATE isolume_app CLI11::CLI11 fmt::fmt)
