twinlight_kernels(EXACT frame_buffers.cpp)
