// A step through uintptr_t must not hand Bob another input of Alice's.
#include <pcf.h>
#include <stdint.h>

PCF_TO_BOTH uint32_t pick(PCF_ALICE const uint32_t table[5], PCF_ALICE const uint32_t key[4], PCF_BOB uint32_t at) {
    return *(const uint32_t *)((uintptr_t)table + at * sizeof *table) + (key[0] == 0);
}

//> {"fails":1,"line":6,"mentions":[],"between_parties":1}
//> {"alice":{"table":[1,2,3,4,5],"key":[777,778,779,780]},"bob":{"at":1073741824}}
