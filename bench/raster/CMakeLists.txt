add_executable(raster_bench)
twinlight_sources(raster_bench contest.cpp generated_scenes.cpp main.cpp measure.cpp models.cpp prepare_table.cpp
                               shaded_table.cpp untuned_table.cpp visibility_table.cpp)
target_include_directories(raster_bench PRIVATE .)
target_link_libraries(raster_bench PRIVATE bench_table twinlight_library CLI11::CLI11)

find_package(OpenGL QUIET COMPONENTS OpenGL EGL)
if(TARGET OpenGL::OpenGL AND TARGET OpenGL::EGL)
  twinlight_sources(raster_bench opengl/context.cpp opengl/geometry.cpp opengl/id_pass.cpp opengl/objects.cpp
                                 opengl/peer.cpp opengl/shaded_pass.cpp opengl/split_sum.cpp)
  target_link_libraries(raster_bench PRIVATE OpenGL::OpenGL OpenGL::EGL)
else()
  target_sources(raster_bench PRIVATE no_peer.cpp)
endif()
