// The pointer leaves its array and comes back before it is read.
#include <pcf.h>

PCF_TO_BOTH int worth(PCF_ALICE unsigned char letter) {
    int score[26];
    for (int i = 0; i < 26; i++) score[i] = 100 + i;
    return *(score + letter - 'a');
}

//> {"alice":{"letter":100},"to_both":{"return":103}}
//> {"alice":{"letter":122},"to_both":{"return":125}}
