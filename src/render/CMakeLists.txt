target_sources(twinlight_render PRIVATE renderer.cpp)
twinlight_kernels(EXACT pipeline.cpp)
