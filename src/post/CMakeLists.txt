target_sources(twinlight_host PRIVATE compare.cpp)
twinlight_kernels(EXACT frame_buffers.cpp)
