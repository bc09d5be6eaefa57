#include <pcf.h>
#include <stdint.h>

#define CONVERT(x, out)                                                                            \
    do {                                                                                           \
        (out)[0] = (int8_t)(x);                                                                    \
        (out)[1] = (uint8_t)(x);                                                                   \
        (out)[2] = (int16_t)(x);                                                                   \
        (out)[3] = (uint16_t)(x);                                                                  \
        (out)[4] = (int32_t)(x);                                                                   \
        (out)[5] = (uint32_t)(x);                                                                  \
        (out)[6] = (int64_t)(x);                                                                   \
        (out)[7] = (int64_t)(uint64_t)(x);                                                         \
    } while (0)

void entry(PCF_PUBLIC int n, PCF_PUBLIC const double known[n], PCF_ALICE const double hidden[n],
           PCF_TO_BOTH int64_t out[n][4][8]) {
    for (int i = 0; i < n; i++) {
        CONVERT(known[i], out[i][0]);
        CONVERT(hidden[i], out[i][1]);
        CONVERT((float)known[i], out[i][2]);
        CONVERT((float)hidden[i], out[i][3]);
    }
}
