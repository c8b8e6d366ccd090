# Turns CUDA on if there is an nvcc, and chooses the architectures.
option(TWINLIGHT_CUDA "Build the GPU backend if nvcc is found" ON)
set(TWINLIGHT_HAS_CUDA OFF)
if(NOT TWINLIGHT_CUDA)
  return()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "No nvcc was found: building for the CPU only")
  return()
endif()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "GPU architectures to build for")
endif()
enable_language(CUDA)
# CMake 3.25.1 does not know that nvcc speaks C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit REQUIRED)
set(TWINLIGHT_HAS_CUDA ON)
