#include "interpreter/machine.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_CALLERS = 12, MAX_SHOWN_LINE = 200 };

static void add_list(pcf_error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message);
    (void)vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
}

PCF_FORMAT(2) static void add(pcf_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_list(error, format, arguments);
    va_end(arguments);
}

static void add_place(machine *m, const pcf_location *place) {
    add(m->error, "%s:%" PRIu32, m->program->sources[place->source].name, place->line);
    if (place->column > 0) add(m->error, ":%" PRIu32, place->column);
    add(m->error, ": ");
}

static void add_source_line(machine *m, const pcf_location *place) {
    const char *line = m->program->sources[place->source].text;
    for (uint32_t number = 1; line && number < place->line; number++) {
        line = strchr(line, '\n');
        if (line) line++;
    }
    size_t length = line ? strcspn(line, "\n") : 0;
    if (length == 0 || length > MAX_SHOWN_LINE) return;
    add(m->error, "\n%5" PRIu32 " | %.*s", place->line, (int)length, line);
    if (place->column == 0 || place->column > length) return;
    add(m->error, "\n      | ");
    for (size_t i = 0; i + 1 < place->column; i++) {
        bool continues_character = (line[i] & 0xc0) == 0x80;
        if (!continues_character) add(m->error, "%c", line[i] == '\t' ? '\t' : ' ');
    }
    add(m->error, "^");
}

// The places of the running instruction and of the calls that led to it, outside the C library.
typedef struct stack_walk {
    size_t frames_left;
    uint32_t location;
} stack_walk;

static const pcf_location *next_place(const machine *m, stack_walk *walk) {
    for (;;) {
        while (walk->location == PCF_NONE) {
            if (walk->frames_left == 0) return NULL;
            const instruction *in = walk->frames_left == m->frames.count
                                        ? m->instruction
                                        : m->frames.items[walk->frames_left - 1].call;
            walk->frames_left--;
            if (in) walk->location = in->source->location;
        }
        const pcf_location *place = &m->program->locations[walk->location];
        walk->location = place->inlined_at;
        if (m->program->sources[place->source].text[0] != '\0') return place;
    }
}

const pcf_location *pcf_users_place(const machine *m, uint32_t location) {
    return next_place(m, &(stack_walk){0, location});
}

static void describe(machine *m, const char *format, va_list arguments) {
    stack_walk walk = {m->frames.count, PCF_NONE};
    const pcf_location *place = next_place(m, &walk);
    m->error->message[0] = '\0';
    if (place) add_place(m, place);
    add(m->error, "error: ");
    add_list(m->error, format, arguments);
    if (!place) return;
    add_source_line(m, place);

    size_t callers = 0;
    for (const pcf_location *caller = next_place(m, &walk); caller; caller = next_place(m, &walk)) {
        if (++callers > MAX_CALLERS) continue;
        add(m->error, "\n");
        add_place(m, caller);
        add(m->error, "note: in '%s', called from '%s'", place->function, caller->function);
        place = caller;
    }
    if (callers > MAX_CALLERS) add(m->error, "\nnote: and %zu more calls", callers - MAX_CALLERS);
}

void pcf_abandon(machine *m, pcf_status status) {
    m->error->status = status;
    longjmp(m->escape, 1);
}

static void stop_if_certain(machine *m, const char *format, va_list arguments) {
    if (is_under_secret(m)) return;
    describe(m, format, arguments);
    pcf_tell_simulation(m); // a fault on secrets may have come first
    m->has_faulted = true;
    pcf_abandon(m, PCF_PROGRAM_FAULT);
}

void pcf_fault(machine *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop_if_certain(m, format, arguments);
    va_end(arguments);
    pcf_add_fault(m, 1);
}

void pcf_fail_check(machine *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    stop_if_certain(m, format, arguments);
    va_end(arguments);
    pcf_add_failure(m, 1);
}

void pcf_stop(machine *m, const char *message) {
    m->has_faulted = true;
    pcf_abandon(m, pcf_fail(m->error, PCF_PROGRAM_FAULT, "error: %s", message));
}

void pcf_refuse(machine *m, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(m, format, arguments);
    va_end(arguments);
    pcf_abandon(m, PCF_PROGRAM_FAULT);
}

void pcf_refuse_secret(machine *m, origin source, const char *problem, const char *mend) {
    if (source == ORIGIN_RANDOM)
        pcf_refuse(m, "%s (the secret comes from pcf_random); %s", problem, mend);
    if (source == ORIGIN_UNKNOWN) pcf_refuse(m, "%s; %s", problem, mend);
    const pcf_parameter *input = &m->program->parameters[source - 1];
    pcf_refuse(m, "%s (the secret comes from %s's input '%s'); %s", problem,
               input->owner == PCF_PARTY_ALICE ? "Alice" : "Bob", input->name, mend);
}

origin pcf_condition_origin(const machine *m) {
    pcf_bit bits[] = {m->paths.condition.local, m->paths.condition.outer};
    return pcf_origin_of(m, bits, 2);
}
