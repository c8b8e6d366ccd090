target_sources(twinlight_render PRIVATE renderer.cpp)
