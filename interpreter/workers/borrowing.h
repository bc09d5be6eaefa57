// A worker's copies of the leader's objects. They keep their addresses, and start empty: each page
// is filled in when the share first uses it.
#ifndef PCF_INTERPRETER_WORKERS_BORROWING_H
#define PCF_INTERPRETER_WORKERS_BORROWING_H

#include "interpreter/workers/letters.h"

// How a share has ended. The leader repeats any that is not done.
typedef enum share_ending {
    SHARE_DONE,
    SHARE_STOPPED, // as the leader will too
    SHARE_FREES,
    SHARE_MEETS_FREED,
    SHARE_LEAVES_ALLOCATION,
    SHARE_USES_REDUCED,
    SHARE_MAY_FAULT_NEEDLESSLY,
    SHARE_MAY_LEAVE_SECTION,
    // Only the leader finds these.
    SHARE_DEPENDS,
    SHARE_FOLLOWS_FREE,
    SHARE_IS_DECLINED, // by the program
} share_ending;

// Zeroed but for `worker`, it is ready.
typedef struct borrowing {
    tracker tracker;
    pcf_worker *worker;
    share_ending ending;       // once it has been given up
    struct borrowed *borrowed; // by number
    pcf_letter answer;         // that is being read
    // Null, or told of the pages of stand-ins that came empty, as they are first used.
    void (*on_first_use)(machine *m, object *o, byte_run pages);
} borrowing;

// Reads an order's list of objects into a machine that has only its globals. The leader has
// `object_count`, and the worker's own come after those.
void pcf_borrow(machine *m, borrowing *b, reader *order, uint32_t object_count);

// Leaves the share, as a refusal does.
_Noreturn void pcf_give_up(machine *m, share_ending reason);

// Gives up unless the leader's object is sure to exist, and the share has not used those bytes.
void pcf_require_unused(machine *m, const object *o, byte_run bytes);

// Frees what is not on the machine's heap, before that goes.
void pcf_end_borrowing(borrowing *b);

#endif
