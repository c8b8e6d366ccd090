twinlight_kernels(
  EXACT path_tracer.cpp rounds.cpp wave_runner.cpp first_hits.cpp scene_tree.cpp flatten.cpp center_rays.cpp
        given_rays.cpp stroke_overlay.cpp ray_stages.cpp light_tables.cpp lights/build_light_tree.cpp
        lights/emitter_tables.cpp lights/environment_tables.cpp lights/cut_sky.cpp
  FAST gather.cpp
  FAST_CPU cpu/shading_stages.cpp
  FAST_CUDA cuda/shading_stages.cu)
