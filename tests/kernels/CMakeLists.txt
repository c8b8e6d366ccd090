# Tests that reach behind the backends' seal, built once for each.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
twinlight_kernel_program(test_kernels EXACT ${sources} LIBRARIES twinlight_test_support)
foreach(backend IN LISTS TWINLIGHT_BACKENDS)
  add_test(NAME kernels_${backend} COMMAND test_kernels_${backend})
  set_tests_properties(kernels_${backend} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
