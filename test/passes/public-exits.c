// Only secrets can end each of these loops, though each also has a way out that is tested in public.
// So at every level it is refused, or --unwind gives it exactly the bound: 5 passes and 6 fails.
// RUN: pcfcc -O0 --unwind 5 %s -o %t.pcf && sh %S/Inputs/unwind.sh %t.pcf 13
// RUN: pcfcc -O1 --unwind 5 %s -o %t.pcf && sh %S/Inputs/unwind.sh %t.pcf 13
// RUN: pcfcc -O2 --unwind 5 %s -o %t.pcf && sh %S/Inputs/unwind.sh %t.pcf 13
// RUN: pcfcc -O0 %s -o %t.pcf && sh %S/Inputs/refused.sh %t.pcf 13
// RUN: pcfcc -O1 %s -o %t.pcf && sh %S/Inputs/refused.sh %t.pcf 13
// RUN: pcfcc -O2 %s -o %t.pcf && sh %S/Inputs/refused.sh %t.pcf 13
#include <pcf.h>
#include <stdlib.h>

typedef struct {
    int runs, is_cancelled;
} Task;

int off, steps[4] = {1, 1, 1, 1};

static int lowered(int value, int step) {
    if (step == 0) return 0;
    return value - step;
}

static void lower(int *value, int step) {
    if (step == 0) {
        *value = 0;
        return;
    }
    *value -= step;
}

static int *slotOf(int *room, int at) {
    return room + (at & 3);
}

static int isSet(const int *flag) {
    return *flag != 0;
}

static int work(Task *task, int n) {
    for (; task->runs != n; task->runs++)
        if (task->is_cancelled) break;
    return task->runs;
}

PCF_TO_BOTH int loops(PCF_PUBLIC int shape, PCF_ALICE int n) {
    int room[4] = {n, n, n, n}, runs = 0;
    n = room[shape & 3]; // so that only the run can tell that it is secret
    switch (shape) {
    case 0:
        for (; n > 0; runs++) n = lowered(n, shape + 1);
        break;
    case 1:
        for (; n > 0; runs++) n = lowered(n, steps[runs & 3]);
        break;
    case 2:
        for (; n > 0; runs++) lower(&n, shape - 1);
        break;
    case 3:
        for (; runs != n; runs++)
            if (!slotOf(room, runs)) return -1;
        break;
    case 4:
        for (; runs != n; runs++) {
            int *block = malloc(sizeof *block);
            if (block == NULL) return -1;
            *block = runs;
        }
        break;
    case 5:
        for (const int *at = room; runs != n; runs++, at++)
            if (!at) break;
        break;
    case 6:
        for (; runs != n; runs++)
            if (shape < 0) break;
        break;
    case 7:
        for (; runs != n; runs++) {
            if (isSet(&off)) break;
            room[runs & 3] = runs;
        }
        break;
    case 8: return work(&(Task){0}, n);
    case 9:
        for (; runs != n; runs++)
            for (int i = 5; i < shape; i++)
                if (room[i & 3] == -runs) return -1;
        break;
    case 10:
        for (; runs != n; runs++)
            for (int i = 10; i < shape; i++)
                if (room[i & 3] == runs) return -1;
        break;
    case 11: // the paths that continue never meet the test
        for (; runs != n; runs++) {
            if (n > 2) continue;
            if (runs < -100) break;
        }
        break;
    case 12:
        for (; runs != n; runs++) {
            int limit = shape > 20 ? shape / 3 : shape * shape;
            if (limit == 7) break;
        }
        break;
    case 13:
        for (; runs != n; runs++)
            if (runs > 1 && room[runs & 3] < 0) break;
        break;
    }
    return runs;
}
