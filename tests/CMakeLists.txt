find_package(GTest REQUIRED)
include(GoogleTest)

add_library(faulty_vulkan SHARED faulty_vulkan/loader.cpp)
set_target_properties(faulty_vulkan PROPERTIES PREFIX "" OUTPUT_NAME libvulkan SUFFIX .so.1)
target_compile_definitions(faulty_vulkan PRIVATE "REAL_LOADER=\"${Vulkan_LIBRARY}\"")
target_link_libraries(faulty_vulkan PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_link_options(faulty_vulkan PRIVATE -Wl,-Bsymbolic)

file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(isolume_tests ${sources})
target_include_directories(isolume_tests PRIVATE .)
target_compile_definitions(isolume_tests PRIVATE
  "ISOLUME_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "ISOLUME_PROGRAM=\"$<TARGET_FILE:isolume>\""
  "FAULTY_VULKAN_FOLDER=\"$<TARGET_FILE_DIR:faulty_vulkan>\"")
target_link_libraries(isolume_tests PRIVATE
  isolume_api GTest::gtest_main GTest::gmock OpenEXR::OpenEXR PNG::PNG nlohmann_json::nlohmann_json fmt::fmt)
# Tests spend their time in kernels, so optimising them would only slow the build.
target_compile_options(isolume_tests PRIVATE -O0)
target_precompile_headers(isolume_tests PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem> <functional> <random>)
add_dependencies(isolume_tests isolume faulty_vulkan)
gtest_discover_tests(isolume_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "-Gpu*" PROPERTIES TIMEOUT 300)

# Tests of what devices compute run again on the best Vulkan device, and fail on any validation message.
# Drivers never free some of their memory, so leaks are not looked for.
set(on_gpu "Gpu*:Device.*:KernelCache.*Render*:KernelCache.Damaged*:Operations.*:RandomPrograms.Compile*:Maths.*")
string(APPEND on_gpu ":Range.*:*RangeProperty*/0:*RangeProperty*/1:*OnABall*:Light.*:Camera.*:Shapes.*:Normals.*:Limits.*:*HardField*")
string(APPEND on_gpu ":Media.*:Lamps.*:Meshes.*:Paint.*:Film.*:Beams.Miss*:Unions.ALoop*-Film.ANoise*")
gtest_discover_tests(isolume_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX "Vulkan." TEST_FILTER "${on_gpu}"
  PROPERTIES TIMEOUT 300 ENVIRONMENT ISOLUME_TEST_ON_GPU=1 ENVIRONMENT_MODIFICATION ASAN_OPTIONS=set:detect_leaks=0
              FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)")
