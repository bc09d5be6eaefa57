// RUN: not pcfcc %s 2>&1 | FileCheck %s
#include <pcf.h>

struct list {
    int value;
    struct list *next;
};
struct tagged {
    union { int i; float f; };
};
struct flexible {
    int count;
    int items[];
};
struct empty {};

#define NEST(type) struct { type member; }
#define NEST8(type) NEST(NEST(NEST(NEST(NEST(NEST(NEST(NEST(type))))))))
typedef NEST8(NEST8(NEST8(NEST8(NEST8(NEST8(NEST8(NEST8(int)))))))) deep;
#define DIMENSIONS [1][1][1][1]

// CHECK: error: the result holds 'int *', which cannot be an input or an output: a pointer
PCF_TO_BOTH int *refused(
    // CHECK: .c:[[@LINE+2]]:27: error: 'list' holds 'struct list *'
    // CHECK: .c:6:18: note: in this member
    PCF_ALICE struct list list,
    // CHECK: error: 'tagged' holds {{.*}}a union does not say which member it holds
    PCF_ALICE struct tagged tagged,
    // CHECK: error: 'flexible' holds 'int[]'{{.*}}its size is unknown
    PCF_ALICE struct flexible *flexible,
    // CHECK: error: 'empty' holds 'struct empty'{{.*}}it is empty
    PCF_ALICE struct empty empty,
    // CHECK: error: 'opaque' holds 'void'
    PCF_ALICE void *opaque,
    // CHECK: error: 'strings' holds 'char *'
    PCF_ALICE char *strings[2],
    // CHECK: error: 'callback' holds 'int (int)'
    PCF_PUBLIC int (*callback)(int),
    // CHECK: error: 'wide' holds 'long double'{{.*}}use integers, bool, float, double
    PCF_ALICE long double wide,
    // CHECK: error: 'nested' nests arrays and structs more than 64 deep
    PCF_ALICE NEST(deep) nested,
    // CHECK: error: 'huge' is too large
    PCF_ALICE int huge[1L << 40],
    // CHECK: error: 'cube' has more than 16 dimensions
    PCF_ALICE int cube[1] DIMENSIONS DIMENSIONS DIMENSIONS DIMENSIONS,
    // CHECK: error: array 'open' has no bound
    PCF_ALICE int open[],
    PCF_ALICE int secret,
    // CHECK: .c:[[@LINE+1]]:28: error: this bound uses 'secret', which is not public
    PCF_ALICE int leak[1 + secret],
    PCF_PUBLIC int n,
    // CHECK: error: an array bound of the entry cannot have side effects
    PCF_ALICE int moving[n++]) {
    return 0;
}
