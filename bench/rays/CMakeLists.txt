# All that is the same for every backend.
add_library(bench_rays_host STATIC)
twinlight_sources(bench_rays_host contest.cpp main.cpp peers.cpp)
target_link_libraries(bench_rays_host PUBLIC twinlight_io PRIVATE bench_table CLI11::CLI11)
twinlight_kernel_program(bench_rays EXACT own_tracer.cpp LIBRARIES bench_rays_host)

find_package(embree QUIET)
if(embree_FOUND)
  target_sources(bench_rays_host PRIVATE embree.cpp)
  target_link_libraries(bench_rays_host PRIVATE embree)
  target_compile_definitions(bench_rays_host PRIVATE TWINLIGHT_EMBREE=${EMBREE_VERSION_MAJOR})
endif()

find_package(Vulkan QUIET)
if(Vulkan_FOUND AND Vulkan_GLSLANG_VALIDATOR_EXECUTABLE)
  # The shaders become headers while configuring, so that the linter finds them without a build.
  set(shaders ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/trace.glsl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
  foreach(stage rgen rmiss rchit)
    execute_process(COMMAND ${Vulkan_GLSLANG_VALIDATOR_EXECUTABLE} --quiet --target-env vulkan1.2 -S ${stage} -D${stage}
                            --vn trace_${stage} -o ${CMAKE_CURRENT_BINARY_DIR}/trace_${stage}.h ${shaders}
                    COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  twinlight_sources(bench_rays_host vulkan/context.cpp vulkan/peer.cpp vulkan/pipeline.cpp vulkan/structure.cpp)
  target_include_directories(bench_rays_host PRIVATE .)
  target_include_directories(bench_rays_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(bench_rays_host PRIVATE Vulkan::Vulkan)
  target_compile_definitions(bench_rays_host PRIVATE TWINLIGHT_VULKAN)
endif()
