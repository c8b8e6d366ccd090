target_sources(twinlight_render PRIVATE renderer.cpp)
twinlight_kernels(EXACT pipeline.cpp)

# From a user's settings to a frame, and from the frame to files.
target_sources(twinlight_render PRIVATE benchmark.cpp camera_choice.cpp camera_file.cpp device_choice.cpp exposure.cpp
                                        framing.cpp option_values.cpp options.cpp outputs.cpp preview.cpp shot.cpp
                                        timeline.cpp)
target_link_libraries(twinlight_render PUBLIC twinlight_io PRIVATE nlohmann_json::nlohmann_json)
