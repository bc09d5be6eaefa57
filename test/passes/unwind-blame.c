// --sim blames an unwound loop only where the path really taken overran it.
// RUN: pcfcc -O0 --unwind 5 %s -o %t.pcf
// RUN: not pcfrun %t.pcf --sim --set a=3 --set b=4 2>&1 | FileCheck %s --check-prefix=ASSERT
// RUN: not pcfrun %t.pcf --sim --set a=3 --set b=6 2>&1 | FileCheck %s --check-prefix=SECOND
// RUN: not pcfrun %t.pcf --sim --set a=6 --set b=6 2>&1 | FileCheck %s --check-prefix=FIRST
#include <assert.h>
#include <pcf.h>

static int count(int n) {
    int runs = 0;
    while (runs != n) runs++;
    return runs;
}

PCF_TO_BOTH int total(PCF_ALICE int a, PCF_BOB int b) {
    int sum = count(40);
    if (a == 100) sum += count(a);
    // FIRST: the 5 times of --unwind
    // FIRST: :[[#@LINE+1]]:12: note: in 'count'
    sum += count(a);
    // SECOND: the 5 times of --unwind
    // SECOND: :[[#@LINE+1]]:12: note: in 'count'
    sum += count(b);
    // ASSERT: :[[#@LINE+1]]:5: error: {{.*}}assert
    assert(sum != 47);
    return sum;
}
