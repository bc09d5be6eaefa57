foreach(name choices division jobs savings spellings)
    pcf_python_test(mixed-${name} ${name}_test.py hosts ../bench)
endforeach()
