// Every value of this secret index is out of bounds. A two-party run gives no output.
#include <pcf.h>

PCF_TO_BOTH int mark(PCF_ALICE unsigned char a) {
    struct {
        char marks[4];
        int after;
    } s = {0};
    s.marks[4 + (a & 1)] = 1;
    return s.after;
}

//> {"fails":1,"line":9,"between_parties":1}
//> {"alice":{"a":1}}
