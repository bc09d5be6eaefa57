// --sim reports a secret index out of bounds. A two-party run gives no output.
#include <pcf.h>
#include <stdint.h>

PCF_TO_BOTH uint32_t lookup(PCF_ALICE const uint32_t table[5], PCF_BOB int at) {
    return table[at];
}

//> {"fails":1,"line":6,"between_parties":1}
//> {"alice":{"table":[10,20,30,40,50]},"bob":{"at":5}}
//> {"alice":{"table":[10,20,30,40,50]},"bob":{"at":-1}}
//> {"alice":{"table":[10,20,30,40,50]},"bob":{"at":256}}
