find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(isolume_tests ${sources})
target_include_directories(isolume_tests PRIVATE .)
target_compile_definitions(isolume_tests PRIVATE
  "ISOLUME_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"" "ISOLUME_PROGRAM=\"$<TARGET_FILE:isolume>\"")
target_link_libraries(isolume_tests PRIVATE
  isolume_api GTest::gtest_main GTest::gmock OpenEXR::OpenEXR PNG::PNG nlohmann_json::nlohmann_json fmt::fmt)
# Tests spend their time in kernels, so optimising them would only slow the build.
target_compile_options(isolume_tests PRIVATE -O0)
target_precompile_headers(isolume_tests PRIVATE <gmock/gmock.h> <fmt/format.h> <filesystem> <functional> <random>)
add_dependencies(isolume_tests isolume)
gtest_discover_tests(isolume_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
