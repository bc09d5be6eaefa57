// A parser's check of a length byte compares a pointer that is far past the end.
#include <pcf.h>

PCF_TO_BOTH int length(PCF_ALICE const unsigned char message[8]) {
    const unsigned char *body = message + 1, *end = message + 8;
    return body + message[0] > end ? -1 : message[0];
}

//> {"alice":{"message":[32,0,0,0,0,0,0,0]},"to_both":{"return":-1}}
//> {"alice":{"message":[7,0,0,0,0,0,0,0]},"to_both":{"return":7}}
