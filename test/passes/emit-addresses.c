// RUN: pcfcc %s -o %t.pcf && pcftool dis %t.pcf | grep -v "^    \"" | FileCheck %s
#include <pcf.h>
#include <stdint.h>

// CHECK-DAG: global @kept size 16
// CHECK-DAG: global @mixed exposed size 4
// CHECK-DAG: global @narrowed exposed size 4
// CHECK-DAG: global @left exposed size 4
// CHECK-DAG: global @right exposed size 4
int kept[4], mixed, narrowed, left, right;

// CHECK-DAG: pointer 1 @kept+4
// CHECK-DAG: pointer 9 @kept-3
// CHECK-DAG: pointer 17 @kept+4398046511104
struct __attribute__((packed)) {
    char tag;
    int *near;
    uintptr_t number;
    int *far;
    uint64_t lookalike;
} links = {1, kept + 1, (uintptr_t)kept - 3, kept + (1L << 40), 0x7000000140000000};

// CHECK-NOT: pointer 25
// CHECK-LABEL: function
// CHECK-DAG: store {{.*}}, @kept+5
// CHECK-DAG: store {{.*}}, 0x7000000140000000:64
// CHECK-DAG: store {{.*}}, @links
void entry(PCF_TO_BOTH uint64_t out[6]) {
    out[0] = (uintptr_t)kept + 5;
    out[1] = 0x7000000140000000;
    out[2] = (uintptr_t)&links;
    out[3] = (uintptr_t)&mixed ^ 0x55;
    out[4] = (uint32_t)(uintptr_t)&narrowed;
    out[5] = (uintptr_t)&left - (uintptr_t)&right;
}
