// These are numbers, whatever their bits look like.
#include <pcf.h>
#include <stdbool.h>
#include <stdint.h>

PCF_TO_BOTH int64_t tag(PCF_ALICE bool first, PCF_BOB bool next) {
    int64_t id = first ? 0x7000000100000005 : 0x7000000100000009;
    return id + next;
}

//> {"alice":{"first":true},"bob":{"next":true},"to_both":{"return":8070450536542896134}}
//> {"alice":{"first":false},"bob":{"next":true},"to_both":{"return":8070450536542896138}}
