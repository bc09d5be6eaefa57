// A pointer to a struct's first member, converted back, reaches the whole struct.
#include <pcf.h>

struct Packet { unsigned char head[2], body[4]; };

PCF_TO_BOTH int swap(PCF_ALICE unsigned char mark, PCF_BOB int at) {
    struct Packet packet = {{1, 2}, {3, 4, 5, 6}};
    unsigned char *bytes = (unsigned char *)(struct Packet *)&packet.head;
    int old = bytes[at];
    bytes[at] = mark;
    return 1000 * old + packet.body[1];
}

//> {"alice":{"mark":99},"bob":{"at":3},"to_both":{"return":4099}}
//> {"alice":{"mark":99},"bob":{"at":1},"to_both":{"return":2004}}
