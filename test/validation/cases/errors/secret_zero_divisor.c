// --sim reports a secret zero divisor. A two-party run gives no output.
#include <pcf.h>
#include <stdint.h>

PCF_TO_BOTH uint32_t mean(PCF_ALICE uint32_t total, PCF_BOB uint32_t count) {
    return total / count;
}

//> {"fails":1,"line":6,"between_parties":1}
//> {"alice":{"total":100},"bob":{"count":0}}
//> {"alice":{"total":0},"bob":{"count":0}}
