// A line that --sim must warn of, when `which` picks it, says so in its comment.
#include <limits.h>
#include <math.h>
#include <pcf.h>
#include <stdint.h>
#include <stdlib.h>

static int doubled(int x) {
    return x + x; // warns: 12
}

static int squared(int x) {
    return x * x; // warns: 31
}

PCF_TO_BOTH int64_t entry(PCF_PUBLIC int which, PCF_ALICE int most, PCF_BOB int least,
                          PCF_ALICE int one, PCF_BOB bool no, PCF_ALICE double real) {
    int sum = 0;
    if (which == 0) return most + one; // warns: 0
    if (which == 1) return least - one; // warns: 1
    if (which == 2) return most * (one + one); // warns: 2
    if (which == 3) return -least; // warns: 3
    if (which == 4) return ++most; // warns: 4
    if (which == 5) return --least; // warns: 5
    if (which == 6) return least / -one; // warns: 6
    if (which == 7) return least % -one; // warns: 7
    if (which == 8) return (int64_t)most * most * 4; // warns: 8
    if (which == 9) return (_BitInt(5))(most & 15) + (_BitInt(5))one; // warns: 9
    if (which == 10) return (((__int128)most << 96) * (one + one)) >> 64; // warns: 10
    if (which == 11) return (((_BitInt(200))least << 168) - one) >> 136; // warns: 11
    if (which == 12) return doubled(most) ^ doubled(least) ^ doubled(one);
    if (which == 13) return (int)real; // warns: 13
    if (which == 14) return (unsigned)-(double)one; // warns: 14
    if (which == 15) return (int8_t)(128.0f * (float)one); // warns: 15
    if (which == 16) return (((__int128)least << 96) / -one) >> 64; // warns: 16
    if (which == 17) {
        for (int i = 0; i < 100; i++) sum += most + i; // warns: 17
        return sum;
    }
    if (which == 18) {
        if (!no) {
            sum = most + 2; // warns: 18
            sum = sum * 3; // warns: 18
        }
        return sum;
    }
    if (which == 19) {
        sum = most + 3; // warns: 19
        return no ? sum : 0;
    }
    if (which == 20) return !no && most + 4 < one; // warns: 20
    if (which == 21) return which * 200000000 + one; // warns: 21

    if (which == 31) return squared(100000) ^ one;
    if (which == 32) {
        _BitInt(5) narrow = most & 15;
        return ++narrow; // warns: 32
    }
    if (which == 33) {
        int known = INT_MIN;
        return -known ^ one; // warns: 33
    }

    if (which == 22) return (unsigned)most * 7u - (unsigned)least;
    if (which == 23) return (most - one) + (least + one) - least / one + (int16_t)most;
    if (which == 24) return no ? most + 5 : one;
    if (which == 25) return no && most + 6 < one;
    if (which == 26) return (!no || most + 7 < one) && (one > 0 || least - 7 < one);
    if (which == 27) {
        if (no) sum = (most + 8) * most;
        if (no) sum ^= (int)(real + 1);
        return sum;
    }
    if (which == 28) return abs(least) ^ lround(real * real * real);
    if (which == 29) return (int64_t)real + (unsigned)(-0.5 * one) + (int)(double)least;
    return (int64_t)(((__int128)least << 96) + one) + (int64_t)((__int128)most * least / -one);
}
