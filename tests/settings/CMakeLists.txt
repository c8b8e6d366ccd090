# From options and inputs to cameras, light and outputs. Nothing here renders.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_settings)
twinlight_sources(test_settings ${sources})
target_link_libraries(test_settings PRIVATE twinlight_library twinlight_test_support)
add_test(NAME settings COMMAND test_settings)
