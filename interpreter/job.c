// Jobs: their options, the shapes and checks of their inputs, and the ways to run them.
#include "interpreter/job.h"

#include "interpreter/base/wipe.h"
#include "interpreter/io/clients.h"
#include "interpreter/io/layout.h"
#include "interpreter/io/state.h"
#include "interpreter/job_task.h"
#include "interpreter/wires/clear_backend.h"

#include <inttypes.h>
#include <stdlib.h>

pcf_limits pcf_default_limits(void) {
    return (pcf_limits){.call_depth = 1000000,
                        .secret_depth = 10000,
                        .secret_iterations = 10000000,
                        .memory_mib = 8192,
                        .exact_steps = 100000000};
}

pcf_status pcf_job_new(const pcf_program *program, const pcf_limits *limits, const pcf_host *host,
                       pcf_job **job, pcf_error *error) {
    pcf_job *made = *job = malloc(sizeof *made);
    if (!made) return out_of_memory(error);
    size_t count = (size_t)program->parameter_count + 1;
    *made = (pcf_job){.program = program,
                      .limits = limits ? *limits : pcf_default_limits(),
                      .host = host ? *host : (pcf_host){0},
                      .inputs = calloc(count, sizeof *made->inputs),
                      .sizes = calloc(count, sizeof *made->sizes),
                      .addresses = calloc(count, sizeof *made->addresses),
                      .outputs = (uint8_t **)calloc(count, sizeof *made->outputs)};
    if (made->inputs && made->sizes && made->addresses && made->outputs) return PCF_OK;
    pcf_job_free(made);
    *job = NULL;
    return out_of_memory(error);
}

pcf_status pcf_job_copy_public(const pcf_job *job, pcf_job **copy, pcf_error *error) {
    const pcf_status status = pcf_job_new(job->program, &job->limits, NULL, copy, error);
    if (!*copy) return status;
    (*copy)->alarm = job->alarm;
    (*copy)->link = job->link;
    (*copy)->is_gates_only = job->is_gates_only;
    for (uint32_t i = 0; i < job->program->parameter_count; i++)
        if (job->program->parameters[i].supply.kind == PCF_PARAMETER_PUBLIC)
            (*copy)->inputs[i] = job->inputs[i];
    return PCF_OK;
}

void pcf_drop_outputs(pcf_job *job) {
    for (uint32_t i = 0; job->outputs && i < job->program->parameter_count; i++) {
        if (!job->outputs[i]) continue;
        wipe(job->outputs[i], job->sizes[i]);
        free(job->outputs[i]);
        job->outputs[i] = NULL;
    }
}

void pcf_job_free(pcf_job *job) {
    if (!job) return;
    pcf_drop_outputs(job);
    free(job->workers);
    free(job->inputs);
    free(job->sizes);
    free(job->addresses);
    free((void *)job->outputs);
    free(job);
}

const pcf_program *pcf_job_program(const pcf_job *job) {
    return job->program;
}

static bool has_operand(const pcf_instruction *in, pcf_operand operand) {
    const char *kinds = pcf_opcodes[in->opcode].arguments;
    for (uint32_t i = 0; kinds[i] != '\0'; i++)
        if (kinds[i] == 'v' && in->args[i] == operand) return true;
    for (uint32_t i = 0; i < in->list_count; i++)
        if (in->list[i] == operand) return true;
    return false;
}

static bool is_skipped(const pcf_program *program, const pcf_instruction *in) {
    if (in->demand == PCF_NONE) return false;
    const pcf_constant *wanted = &program->constants[in->demand];
    for (uint32_t i = 0; i < (wanted->width + 7) / 8; i++)
        if (wanted->bytes[i] != 0) return false;
    return true;
}

static bool uses_parameter(const pcf_job *job, uint32_t function, uint32_t parameter) {
    const pcf_function *user = &job->program->functions[function];
    for (uint32_t i = 0; parameter < user->parameter_count && i < user->instruction_count; i++) {
        const pcf_instruction *in = &user->instructions[i];
        if (has_operand(in, pcf_register_operand(parameter)) && !is_skipped(job->program, in))
            return true;
    }
    return false;
}

bool pcf_job_needs_input(const pcf_job *job, uint32_t parameter) {
    const pcf_parameter *p = &job->program->parameters[parameter];
    if (p->supply.kind == PCF_PARAMETER_OUTPUT) return false;
    return !pcf_parameter_is_open(p) || uses_parameter(job, job->program->entry, parameter);
}

void pcf_job_unset_input(pcf_job *job, uint32_t parameter) {
    job->inputs[parameter] = (given_input){0};
}

void pcf_job_set_input(pcf_job *job, uint32_t parameter, const uint8_t *image, size_t size) {
    job->inputs[parameter] = (given_input){image, size, true};
}

const uint8_t *pcf_job_input(const pcf_job *job, uint32_t parameter, size_t *size) {
    *size = job->inputs[parameter].size;
    return job->inputs[parameter].image;
}

const uint8_t *pcf_job_output(const pcf_job *job, uint32_t parameter, size_t *size) {
    const uint8_t *image = job->withholds_outputs ? NULL : job->outputs[parameter];
    *size = image ? job->sizes[parameter] : 0;
    return image;
}

void pcf_job_take_one_client(pcf_job *job) {
    job->has_one_client = true;
}

void pcf_job_set_parcels(pcf_job *job, pcf_parcels *parcels) {
    job->parcels = parcels;
}

void pcf_job_set_alarm(pcf_job *job, const pcf_error *alarm) {
    job->alarm = alarm;
}

void pcf_job_set_gates_only(pcf_job *job, bool gates_only) {
    job->is_gates_only = gates_only;
}

bool pcf_job_is_gates_only(const pcf_job *job) {
    return job->is_gates_only;
}

void pcf_job_set_traits(pcf_job *job, pcf_traits traits) {
    job->traits = traits;
}

void pcf_job_set_link(pcf_job *job, pcf_link_speed link) {
    job->link = link;
}

pcf_link_speed pcf_job_link(const pcf_job *job) {
    return job->link;
}

void pcf_job_set_team(pcf_job *job, pcf_team team) {
    job->team = team;
}

pcf_costs pcf_job_costs(const pcf_job *job) {
    return job->costs;
}

void pcf_job_set_costs(pcf_job *job, pcf_costs costs) {
    job->costs = costs;
}

bool pcf_job_stopped_at_reveal(const pcf_job *job) {
    return job->has_stopped_at_reveal;
}

bool pcf_job_withholds_outputs(const pcf_job *job) {
    return job->withholds_outputs;
}

static pcf_status missing_input(const pcf_parameter *parameter, pcf_error *error) {
    return pcf_fail(error, PCF_BAD_INPUT, "the input '%s' is missing", parameter->name);
}

static bool counts_clients(const pcf_job *job, uint32_t parameter, uint32_t dimension) {
    return job->has_one_client && dimension == 0 &&
           pcf_clients_of(&job->program->parameters[parameter]) == PCF_PARTY_CLIENTS;
}

uint32_t pcf_job_lacked_by_bound(const pcf_job *job, uint32_t parameter, uint32_t dimension) {
    const pcf_parameter *all = job->program->parameters;
    uint32_t function = all[parameter].dimensions[dimension].function;
    if (function == PCF_NONE || counts_clients(job, parameter, dimension)) return PCF_NONE;
    for (uint32_t i = 0; i < parameter; i++)
        if (all[i].supply.kind == PCF_PARAMETER_PUBLIC && !job->inputs[i].is_set &&
            uses_parameter(job, function, i))
            return i;
    return PCF_NONE;
}

uint32_t pcf_job_lacked_input(const pcf_job *job, uint32_t parameter) {
    uint32_t lacked = PCF_NONE;
    for (uint32_t d = 0; lacked == PCF_NONE && d < job->program->parameters[parameter].rank; d++)
        lacked = pcf_job_lacked_by_bound(job, parameter, d);
    return lacked;
}

pcf_status pcf_job_apply_bound(pcf_job *job, uint32_t parameter, uint32_t dimension,
                               pcf_shape *shape, pcf_error *error) {
    const pcf_parameter *p = &job->program->parameters[parameter];
    task t = {.dimension = &p->dimensions[dimension], .parameter_count = parameter};
    if (counts_clients(job, parameter, dimension))
        t.bound = 1;
    else if (t.dimension->function == PCF_NONE)
        t.bound = t.dimension->count;
    else
        PCF_TRY(pcf_do_task(job, &t, error));
    if (t.bound < 0 || t.bound > PCF_MAX_OBJECT_BYTES ||
        shape->size * (uint64_t)t.bound > PCF_MAX_OBJECT_BYTES)
        return pcf_fail(error, PCF_BAD_INPUT, "the bound '%s' of '%s' is %" PRId64 ", which %s",
                        t.dimension->text, p->name, t.bound,
                        t.bound < 0 ? "is negative" : "makes it larger than 2 GiB");
    shape->counts[dimension] = (uint32_t)t.bound;
    shape->size *= (size_t)t.bound;
    return PCF_OK;
}

pcf_status pcf_job_shape(pcf_job *job, uint32_t parameter, pcf_shape *shape, pcf_error *error) {
    const pcf_parameter *p = &job->program->parameters[parameter];
    if (pcf_parameter_is_open(p)) {
        size_t size = OPEN_INPUT_BYTES;
        if (is_open_output(p)) (void)pcf_job_output(job, parameter, &size);
        *shape = (pcf_shape){{(uint32_t)(size / OPEN_WORD_BYTES)}, size, true};
        return PCF_OK;
    }
    uint32_t lacked = pcf_job_lacked_input(job, parameter);
    if (lacked != PCF_NONE) return missing_input(&job->program->parameters[lacked], error);
    *shape = (pcf_shape){.size = job->program->types[p->type].size};
    for (uint32_t i = 0; i < p->rank; i++)
        PCF_TRY(pcf_job_apply_bound(job, parameter, i, shape, error));
    return PCF_OK;
}

pcf_status pcf_job_count_clients(pcf_job *job, uint32_t *count, pcf_error *error) {
    *count = 0;
    for (uint32_t i = 0, seen = 0; i < job->program->parameter_count; i++) {
        const pcf_parameter *p = &job->program->parameters[i];
        pcf_shape shape = {.counts = {1}};
        if (!pcf_clients_of(p)) continue;
        if (pcf_clients_of(p) == PCF_PARTY_CLIENTS) PCF_TRY(pcf_job_shape(job, i, &shape, error));
        if (seen++ > 0 && shape.counts[0] != *count)
            return pcf_fail(error, PCF_BAD_INPUT, "'%s' has not one element for each client",
                            p->name);
        *count = shape.counts[0];
    }
    if (*count <= PCF_MAX_CLIENTS) return PCF_OK;
    return pcf_fail(error, PCF_BAD_INPUT, "a run may have at most %d clients, not %" PRIu32,
                    PCF_MAX_CLIENTS, *count);
}

// Finds the sizes, and checks the inputs that `here` must give.
static pcf_status prepare(pcf_job *job, pcf_parties here, pcf_error *error) {
    pcf_drop_outputs(job);
    job->costs = (pcf_costs){0};
    job->has_stopped_at_reveal = job->withholds_outputs = false;
    if (here && !job->parcels && (pcf_has_state(job->program) || pcf_has_clients(job->program)))
        return pcf_fail(error, PCF_BAD_INPUT, "the run needs shares of its state or its clients");
    PCF_TRY(pcf_job_count_clients(job, &job->client_count, error));
    if (here && job->parcels && job->parcels->client_count != job->client_count)
        return pcf_fail(error, PCF_BAD_INPUT, "the run is for %" PRIu32 " clients, and has %zu",
                        job->client_count, job->parcels->client_count);
    for (uint32_t i = 0; i < job->program->parameter_count; i++) {
        const pcf_parameter *p = &job->program->parameters[i];
        pcf_shape shape = {0};
        PCF_TRY(pcf_job_shape(job, i, &shape, error));
        job->sizes[i] = shape.size;
        if (pcf_is_supplied_by(p->supply, here)) {
            if (!job->inputs[i].is_set && pcf_job_needs_input(job, i))
                return missing_input(p, error);
            size_t size = job->inputs[i].size;
            if (shape.is_open && size > shape.size)
                return pcf_fail(error, PCF_BAD_INPUT, "the input '%s' has more than %zu bytes",
                                p->name, shape.size);
            if (!shape.is_open && size != shape.size)
                return pcf_fail(error, PCF_BAD_INPUT, "the input '%s' has %zu bytes, and needs %zu",
                                p->name, size, shape.size);
        }
    }
    return PCF_OK;
}

pcf_status pcf_run_entry(pcf_job *job, task *t, pcf_error *error) {
    t->parameter_count = job->program->parameter_count;
    pcf_status status = t->is_tracing ? PCF_OK : prepare(job, t->here, error);
    if (status == PCF_OK) status = pcf_do_task(job, t, error);
    // Wiping them now would take time that the peer could measure.
    if (status != PCF_OK && !job->withholds_outputs) pcf_drop_outputs(job);
    return status;
}

pcf_status pcf_job_run(pcf_job *job, pcf_parties here, const pcf_backend *backend,
                       pcf_error *error) {
    if (job->traits.distrusts && !backend->recall)
        return pcf_fail(error, PCF_BAD_INPUT,
                        "under malicious security, a pcf_backend needs recall");
    if (job->traits.outliner && !job->is_gates_only && backend->words && !backend->perform)
        return pcf_fail(error, PCF_BAD_INPUT, "a protocol that has outline needs perform");
    return pcf_run_entry(job, &(task){.backend = backend, .here = here}, error);
}

pcf_status pcf_job_rehearse(pcf_job *job, pcf_parties here, const pcf_backend *backend,
                            pcf_error *error) {
    pcf_status status =
        pcf_run_entry(job, &(task){.backend = backend, .here = here, .is_rehearsing = true}, error);
    pcf_drop_outputs(job);
    return job->has_stopped_at_reveal ? PCF_OK : status;
}

pcf_status pcf_job_wire(pcf_job *job, const pcf_backend *backend, const pcf_wiring *wiring,
                        pcf_error *error) {
    return pcf_run_entry(job, &(task){.backend = backend, .wiring = wiring}, error);
}

static pcf_status simulate(pcf_job *job, const pcf_backend *clear, simulation *s,
                           pcf_error *error) {
    task gates = {.backend = clear, .here = PCF_PARTY_BOTH, .simulation = s};
    pcf_status status = pcf_run_entry(job, &gates, error);
    // The trace goes no further than a fault, but after a refusal it might never end.
    if (status != PCF_OK && !gates.has_faulted) return status;
    s->has_stopped = status != PCF_OK;
    PCF_TRY(pcf_run_entry(job, &(task){.here = PCF_PARTY_BOTH, .simulation = s, .is_tracing = true},
                          error));
    return status;
}

pcf_status pcf_job_simulate(pcf_job *job, pcf_error *error) {
    pcf_backend clear;
    PCF_TRY(pcf_clear_backend_new(&clear, job->traits.distrusts, error));
    simulation s;
    pcf_status status = pcf_simulation_start(&s, job->program) ? simulate(job, &clear, &s, error)
                                                               : out_of_memory(error);
    pcf_simulation_free(&s);
    pcf_clear_backend_free(&clear);
    return status;
}
