target_sources(twinlight_host PRIVATE compare.cpp film_parts.cpp)
twinlight_kernels(EXACT frame_buffers.cpp FAST denoise/denoiser.cpp)
