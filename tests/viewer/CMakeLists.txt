# The viewer's camera, pacing and reloading. Nothing here opens a window.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_viewer)
twinlight_sources(test_viewer ${sources})
target_link_libraries(test_viewer PRIVATE twinlight_viewer twinlight_test_support)
add_test(NAME viewer COMMAND test_viewer)
