
twinlight_kernel_program(bench_rays EXACT rays.cpp LIBRARIES twinlight_io)
add_subdirectory(raster)
