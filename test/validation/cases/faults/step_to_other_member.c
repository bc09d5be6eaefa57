// An index into one member must not hand Bob the next.
#include <pcf.h>
#include <stdint.h>

typedef struct { uint32_t price[5], cost[5]; } Book;

PCF_TO_BOTH uint32_t quote(PCF_ALICE const Book *book, PCF_BOB uint8_t at) {
    return (book->price + 1)[at];
}

//> {"fails":1,"line":8,"mentions":[],"between_parties":1}
//> {"alice":{"book":{"price":[10,20,30,40,50],"cost":[7,8,9,11,12]}},"bob":{"at":5}}
