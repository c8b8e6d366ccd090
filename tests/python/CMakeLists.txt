if(TWINLIGHT_PYTHON_PACKAGE)
  twinlight_python_tests(python)
endif()
