# Kernel sources are compiled once for each backend: `portable` for any CPU, `avx2`, and `cuda`.
#
# The copies define the same names, so each is linked into one object whose symbols are then made local, all
# but its factory. That also keeps an inline function that was compiled for AVX2 from being shared with code
# that must run without it.

set(default_cpu_backends portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(default_cpu_backends avx2 portable)
endif()
set(TWINLIGHT_CPU_BACKENDS "${default_cpu_backends}" CACHE STRING "Instruction sets to build CPU kernels for")
set(TWINLIGHT_BACKENDS ${TWINLIGHT_CPU_BACKENDS})
if(TWINLIGHT_HAS_CUDA)
  list(APPEND TWINLIGHT_BACKENDS cuda)
endif()

# What all of our code is compiled with. Without contraction, both devices round alike.
add_library(twinlight_options INTERFACE)
target_include_directories(twinlight_options INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(twinlight_options INTERFACE glm::glm)
target_compile_definitions(twinlight_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:GLM_FORCE_INLINE> GLM_FORCE_XYZW_ONLY)
set(host_flags -Wall -Wextra -Wno-missing-field-initializers -Wno-psabi -ffp-contract=off -fno-math-errno
               -fno-trapping-math -fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND host_flags -Wno-subobject-linkage)  # it takes joined sources for headers
endif()
if(TWINLIGHT_WERROR)
  list(APPEND host_flags -Werror)
endif()
list(TRANSFORM host_flags PREPEND -Xcompiler= OUTPUT_VARIABLE nvcc_host_flags)
target_compile_options(twinlight_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_host_flags};--extended-lambda;--expt-relaxed-constexpr>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--diag-suppress=20012;-lineinfo;--threads=2>")  # 20012: GLM's defaulted members
foreach(backend IN LISTS TWINLIGHT_BACKENDS)
  string(TOUPPER ${backend} name)
  target_compile_definitions(twinlight_options INTERFACE TWINLIGHT_HAS_${name})
endforeach()

# Tuned for no particular CPU, GCC splits unaligned loads and struct copies in halves.
set(TWINLIGHT_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt -mtune=haswell)
# On lanes that are wider than the registers, these two passes take most of the compiler's time.
set(TWINLIGHT_FLAGS_portable $<$<CXX_COMPILER_ID:GNU>:-fno-gcse> $<$<CXX_COMPILER_ID:GNU>:-fno-gcse-after-reload>)
set(TWINLIGHT_FLAGS_EXACT $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
# The parameter lets structs of SIMD lanes live in registers.
set(TWINLIGHT_FLAGS_FAST $<$<COMPILE_LANGUAGE:CUDA>:--use_fast_math> $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=fast>
                         $<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=sra-max-scalarization-size-Ospeed=1024>)

# Adds kernel sources to a target that is built for one backend.
#   EXACT  gives the same bits on every backend; FAST may use approximate arithmetic.
#   CPU and CUDA are exact, and only for that kind of backend; FAST_CPU and FAST_CUDA likewise.
function(twinlight_target_kernels target backend)
  cmake_parse_arguments(sources "" "" "EXACT;FAST;CPU;CUDA;FAST_CPU;FAST_CUDA" ${ARGN})
  if(backend STREQUAL cuda)
    set(ending .cu)
    list(APPEND sources_EXACT ${sources_CUDA})
    list(APPEND sources_FAST ${sources_FAST_CUDA})
  else()
    set(ending .cpp)
    list(APPEND sources_EXACT ${sources_CPU})
    list(APPEND sources_FAST ${sources_FAST_CPU})
  endif()
  foreach(arithmetic EXACT FAST)
    if(NOT sources_${arithmetic})
      continue()
    endif()
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    twinlight_join(source ${target}/${folder}_${arithmetic}${ending} ${sources_${arithmetic}})
    set(flags ${TWINLIGHT_FLAGS_${arithmetic}})
    if(arithmetic STREQUAL EXACT)
      target_sources(${target} PRIVATE ${source})
    else()
      # Last in line: of several copies of an inline function the linker keeps the first, which must be exact.
      cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${PROJECT_SOURCE_DIR}]]
                                               CALL target_sources ${target} PRIVATE [[${source}]])")
    endif()
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES COMPILE_OPTIONS "${flags}")
  endforeach()
endfunction()

# Adds sources to the product's kernels, with the keywords above.
function(twinlight_kernels)
  foreach(backend IN LISTS TWINLIGHT_BACKENDS)
    twinlight_target_kernels(twinlight_kernels_${backend} ${backend} ${ARGN})
  endforeach()
endfunction()

# A program for each backend, NAME_BACKEND, that reaches behind the seal: tests and benchmarks of kernels.
function(twinlight_kernel_program name)
  cmake_parse_arguments(program "" "" "LIBRARIES" ${ARGN})
  foreach(backend IN LISTS TWINLIGHT_BACKENDS)
    add_executable(${name}_${backend})
    twinlight_target_kernels(${name}_${backend} ${backend} ${program_UNPARSED_ARGUMENTS})
    target_link_libraries(${name}_${backend} PRIVATE twinlight_kernels_${backend} ${program_LIBRARIES})
  endforeach()
endfunction()

find_program(TWINLIGHT_GNU_LD NAMES ld.bfd ld REQUIRED)  # others cannot dissolve groups of sections
set(TWINLIGHT_SEALED_BACKENDS)
foreach(backend IN LISTS TWINLIGHT_BACKENDS)
  set(kernels twinlight_kernels_${backend})
  add_library(${kernels} STATIC)
  target_link_libraries(${kernels} PUBLIC twinlight_host)
  target_compile_definitions(${kernels} PRIVATE TWINLIGHT_BACKEND_FACTORY=twinlight_backend_${backend})
  # objcopy cannot make GNU's "unique" symbols local.
  target_compile_options(${kernels} PUBLIC ${TWINLIGHT_FLAGS_${backend}} PRIVATE
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-gnu-unique>)

  set(sealed ${PROJECT_BINARY_DIR}/backend_${backend}.o)
  add_custom_command(OUTPUT ${sealed} DEPENDS ${kernels} COMMENT "Sealing the ${backend} backend"
    COMMAND ${TWINLIGHT_GNU_LD} -r --force-group-allocation --whole-archive $<TARGET_FILE:${kernels}> -o ${sealed}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol=twinlight_backend_${backend} ${sealed})
  list(APPEND TWINLIGHT_SEALED_BACKENDS ${sealed})
endforeach()
add_custom_target(twinlight_sealed_backends DEPENDS ${TWINLIGHT_SEALED_BACKENDS})
