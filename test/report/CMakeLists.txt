pcf_python_test(report report_test.py)
pcf_python_test(fault-lines faults_test.py)
pcf_python_test(page page_test.py)

if(PCF_SANITIZE)
    set(too_slow --skip=modexp --skip=modexp1024)
endif()
add_test(NAME gate-budgets
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/bench/gates.py
            --bin ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${too_slow})
