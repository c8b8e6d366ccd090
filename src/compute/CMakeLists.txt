target_sources(twinlight_host PRIVATE query_cpu.cpp)
if(TWINLIGHT_HAS_CUDA)
  target_sources(twinlight_host PRIVATE query_gpus.cu parallel_copy.cpp)
  target_link_libraries(twinlight_host PUBLIC CUDA::cudart_static)
else()
  target_sources(twinlight_host PRIVATE query_no_gpus.cpp)
endif()

twinlight_kernels(CPU cpu/executor.cpp cpu/sort.cpp CUDA cuda/executor.cu cuda/sort.cu)
