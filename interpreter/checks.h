// What goes wrong on secrets: faults, and failed asserts and bounds. None can stop the run where it
// happens, as that would leak. Each adds to a secret bit, and the first on the path really taken
// decides how the run ends. Both parties learn of a failed assert. A fault is told only to those
// who would have got a result, and they get none.
#ifndef PCF_INTERPRETER_CHECKS_H
#define PCF_INTERPRETER_CHECKS_H

#include "interpreter/wires.h"

enum { RECENT_FAULTS = 4 };

typedef struct checks {
    pcf_bit has_stopped; // at a fault or a failure, apart from `faults`
    pcf_bit has_failed;  // the first was a failure
    // Recent faults, as a tree of ORs that is still growing: a chain would make each wait for the
    // last. Entry n holds 2^n of them, if `fault_count` has that bit.
    pcf_bit faults[64];
    uint64_t fault_count;
    struct {
        pcf_bit condition, bit;
    } recent[RECENT_FAULTS];
    uint32_t next_recent;
    // It has certainly gone wrong, so the dispatch loop must end it. Still set if it was the last.
    bool has_lost_path;
    bool withholds; // a party here has been told of a fault that its peer has not
} checks;

// Notes a fault, or a failure, if `bit` holds on the running path.
void pcf_add_fault(machine *m, pcf_bit bit);
void pcf_add_failure(machine *m, pcf_bit bit);

// For a bit that no fault can have changed.
void pcf_add_independent_failure(machine *m, pcf_bit bit);

// Stops the run if anything has gone wrong. It comes before whatever both parties are told.
void pcf_open_checks(machine *m);

// The same before outputs that go to `recipients`. If that is not both parties, it stops only for a
// failure, and returns whether there was a fault. The outputs must then be hidden, and
// pcf_open_fault must follow them.
pcf_bit pcf_open_checks_for(machine *m, pcf_parties recipients);
void pcf_open_fault(machine *m, pcf_parties recipients, pcf_bit has_faulted);

// Stops the run if that told a party here of a fault. It comes after all that the peer can see.
void pcf_withhold(machine *m);

// The trace needs to know whether to look for a fault that only a secret pointer has.
void pcf_tell_simulation(machine *m);

void pcf_checks_mark(machine *m);

#endif
