// Runs that are not sorted give no output, rather than a wrong one.
#include <pcf/oblivious.h>

static bool less(const void *a, const void *b) { return *(const int *)a < *(const int *)b; }

PCF_TO_BOTH int least(PCF_ALICE const int a[3], PCF_BOB const int b[3]) {
    int all[6] = {a[0], a[1], a[2], b[0], b[1], b[2]};
    pcf_merge(all, 3, 3, sizeof *all, less);
    return all[0];
}

//> {"fails":1,"line":8,"mentions":["sorted"],"between_parties":1}
//> {"alice":{"a":[10,2,3]},"bob":{"b":[4,5,6]}}
