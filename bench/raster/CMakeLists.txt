add_executable(raster_bench generated_scenes.cpp main.cpp measure.cpp models.cpp prepare_table.cpp shaded_table.cpp
                            table.cpp untuned_table.cpp visibility_table.cpp)
target_link_libraries(raster_bench PRIVATE twinlight_render CLI11::CLI11)
