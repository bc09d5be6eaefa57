foreach(name costs disclosure pointers)
    pcf_python_test(faults-${name} ${name}_test.py)
endforeach()
