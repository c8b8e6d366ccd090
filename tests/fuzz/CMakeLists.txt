# It links only under the preset `fuzz`. Other builds declare it too, so that the linter reads it.
add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz_readers.cpp)
target_link_libraries(fuzz_readers PRIVATE twinlight_io)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
