# Drives the program as a user does, and reads its files with NumPy and Pillow.
add_library(twinlight_faults MODULE faults.cpp)
target_link_libraries(twinlight_faults PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(twinlight_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(twinlight_old_driver MODULE old_driver.cpp)
set_target_properties(twinlight_old_driver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
                                                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/old-driver)

twinlight_python_tests(cli)
