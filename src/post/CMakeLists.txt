twinlight_sources(twinlight_host compare.cpp film_parts.cpp)
twinlight_kernels(EXACT frame_buffers.cpp FAST denoise/denoiser.cpp)
