// RUN: pcfcc %s -o %t.pcf && pcftool dis %t.pcf | FileCheck %s
// RUN: pcfcc %s -o %t.again.pcf && cmp %t.pcf %t.again.pcf
#include <pcf.h>

struct pair {
    int first, second;
};

static struct pair table[100] = {{1, 2}};

// CHECK: enter 1
// CHECK: %[[#ELEMENT:]]:64 = index {{.*}}, 8
// CHECK: load %[[#ELEMENT]], 4
// CHECK: mul {{.*}} demand 0xff
// CHECK: repeat b[[#]]({{.*}}), 1 at ![[#]] ; [[#@LINE+3]]:5
PCF_TO_BOTH unsigned char entry(PCF_ALICE int a, PCF_PUBLIC long rounds) {
    int x = a;
    for (long i = 0; i < rounds; i++) x *= table[i].second;
    return x;
}
