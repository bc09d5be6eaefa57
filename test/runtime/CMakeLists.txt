pcf_unit_test(runtime
    SOURCES Link.cpp engine_test.cpp half_gates_test.cpp rows_test.cpp session_test.cpp tcp_test.cpp
    LIBRARIES pcf_runtime)
pcf_unit_test(ot SOURCES Link.cpp gmw_test.cpp latency_test.cpp ot_test.cpp LIBRARIES pcf_runtime)
pcf_unit_test(words SOURCES Link.cpp words_test.cpp LIBRARIES pcf_runtime)
