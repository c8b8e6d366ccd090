twinlight_kernels(EXACT pipeline.cpp)

# From a user's settings to a frame, and from the frame to files.
file(GLOB render_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM render_sources ${CMAKE_CURRENT_SOURCE_DIR}/pipeline.cpp)
twinlight_sources(twinlight_render ${render_sources})
target_link_libraries(twinlight_render PUBLIC twinlight_io PRIVATE nlohmann_json::nlohmann_json)
