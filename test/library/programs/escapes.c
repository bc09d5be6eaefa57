// Its faults quote a file name that would clear a terminal.
#include <pcf.h>

#line 1 "é\033[2J\302\233.c"
PCF_TO_BOTH int escapes(PCF_PUBLIC int n) {
    return 100 / n;
}
