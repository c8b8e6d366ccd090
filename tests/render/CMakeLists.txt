# Tests through Renderer, on every device that is present.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_render)
twinlight_sources(test_render ${sources})
target_link_libraries(test_render PRIVATE twinlight_library twinlight_test_support)
add_test(NAME render COMMAND test_render)
