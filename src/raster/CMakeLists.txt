twinlight_sources(twinlight_host lighting/emitters.cpp lighting/fit_area_lights.cpp lighting/light_points.cpp
                  lighting/shadow_views.cpp)
twinlight_kernels(
  EXACT rasterizer.cpp clusters/clusters.cpp visibility/visibility.cpp visibility/strokes.cpp
        lighting/light_grid.cpp
        lighting/shadow_maps.cpp
  FAST lighting/image_light.cpp
  FAST_CPU resolve/cpu_resolve.cpp
  FAST_CUDA resolve/cuda_resolve.cu
  CPU visibility/cpu/scheduler.cpp
  CUDA visibility/cuda/scheduler.cu)
