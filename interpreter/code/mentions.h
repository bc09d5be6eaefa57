// What running a function, or reading a constant global, may lead to, as far as the program's text
// shows.
#ifndef PCF_INTERPRETER_CODE_MENTIONS_H
#define PCF_INTERPRETER_CODE_MENTIONS_H

#include "interpreter/base/arena.h"
#include "pcf/address.h"

// Starts as zeros.
typedef struct mentions {
    bool is_found;
    bool may_fail; // an assert or a bound
    bool calls_pointer;
    ARRAY(uint32_t) globals; // that may change, by object number
} mentions;

// An item is a function's index, or that of a global after all the functions. One more stands for
// every function whose address is taken.
static inline uint32_t any_function_item(const pcf_program *program) {
    return program->function_count + program->global_count;
}

static inline uint32_t item_count(const pcf_program *program) {
    return any_function_item(program) + 1;
}

static inline uint32_t item_of_global(const pcf_program *program, uint32_t object) {
    return program->function_count + object - 1;
}

// PCF_NONE unless the word is a function's address.
static inline uint32_t item_of_word(const pcf_program *program, uint64_t word) {
    uint64_t function = word - pcf_function_address(0);
    return function < program->function_count ? (uint32_t)function : PCF_NONE;
}

void pcf_find_mentions(machine *m, uint32_t item, mentions *found);

#endif
