add_executable(isolume_gpu_bench gpu_bench.cpp plain_tracer.cpp)
target_link_libraries(isolume_gpu_bench PRIVATE
  isolume_api glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits Vulkan::Headers
  CLI11::CLI11 fmt::fmt)
