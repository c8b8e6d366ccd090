twinlight_kernels(EXACT device_scene.cpp textures.cpp albedo_tables.cpp vertex_mover.cpp
                  CUDA cuda/hardware_textures.cu)
