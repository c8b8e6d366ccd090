twinlight_kernels(
  EXACT path_tracer.cpp rounds.cpp wave_runner.cpp scene_tree.cpp flatten.cpp light_tables.cpp center_rays.cpp stroke_overlay.cpp ray_stages.cpp
  FAST shading_stages.cpp gather.cpp)
twinlight_kernels(EXACT lights/build_light_tree.cpp lights/emitter_tables.cpp lights/environment_tables.cpp)
