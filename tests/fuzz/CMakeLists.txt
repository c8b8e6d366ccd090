# Needs clang, and every object built with its coverage: see the preset `fuzz`.
if(TWINLIGHT_FUZZ)
  add_executable(fuzz_readers fuzz_readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE twinlight_io)
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
endif()
