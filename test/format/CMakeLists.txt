pcf_unit_test(format SOURCES binary_test.cpp migrate_test.cpp text_test.cpp LIBRARIES pcf_format)
target_compile_definitions(format_test PRIVATE TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
