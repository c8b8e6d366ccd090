# All that is the same for every backend.
add_library(bench_rays_host STATIC contest.cpp main.cpp peers.cpp)
target_link_libraries(bench_rays_host PUBLIC twinlight_io PRIVATE bench_table CLI11::CLI11)
twinlight_kernel_program(bench_rays EXACT own_tracer.cpp LIBRARIES bench_rays_host)

find_package(embree QUIET)
if(embree_FOUND)
  target_sources(bench_rays_host PRIVATE embree.cpp)
  target_link_libraries(bench_rays_host PRIVATE embree)
  target_compile_definitions(bench_rays_host PRIVATE TWINLIGHT_EMBREE=${EMBREE_VERSION_MAJOR})
endif()
