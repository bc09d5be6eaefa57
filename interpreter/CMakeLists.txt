add_subdirectory(gadgets)

add_library(pcf_interpreter STATIC
    base/escape.c base/heap.c base/interrupt.c
    wires/clear_backend.c wires/exchange.c wires/flush.c wires/gadget_cache.c wires/gates.c
    wires/halves.c wires/input_queue.c wires/known.c wires/opening.c wires/prices.c wires/window.c
    wires/clear_tasks.c wires/tasks.c wires/wires.c wires/words.c
    wires/adders.c wires/chains.c wires/row_gadgets.c wires/shallow.c
    wires/dots.c wires/matrices.c wires/matrix_task.c
    checks/condition.c checks/faults.c checks/simulation.c
    values/bitwise.c values/divide.c values/floats.c values/knowledge.c values/leaves.c
    values/masking.c values/multiply.c values/pool.c values/quotient_length.c
    values/range.c values/select.c
    values/share_plan.c values/shares.c values/sharing.c values/sum.c values/sum_tree.c values/value.c
    values/wide.c
    memory/access.c memory/allocations.c memory/bytes.c memory/exposure.c memory/fusion.c
    memory/journal.c memory/objects.c memory/owned_table.c memory/pointer.c memory/pointer_choice.c
    memory/pointer_numbers.c memory/pointer_steps.c memory/reach.c memory/region.c memory/table.c
    memory/table_index.c memory/target.c memory/tenants.c memory/guards.c
    memory/vacancy.c
    io/binding.c io/clients.c io/images.c io/inputs.c io/layout.c io/outputs.c io/parcel_bits.c
    io/random.c io/random_stock.c io/readahead.c io/state.c io/tags.c io/verdict.c
    rows/clear_run.c rows/comparison.c rows/formula.c rows/join.c rows/public_order.c
    rows/quicksort.c rows/rows.c rows/shuffle.c rows/sort.c rows/table.c
    code/circuit_plan.c code/decode.c code/liveness.c code/loop_tests.c code/mentions.c
    code/updates.c code/xor_run.c
    run/calls.c run/circuit.c run/compute.c run/conditional_moves.c
    run/dependences.c run/execute.c
    run/flow_steps.c run/memory_steps.c run/steps.c run/word_steps.c run/guest.c run/hosted.c run/kinds.c
    run/loans.c run/loops.c run/machine.c run/overflows.c run/paths.c run/print.c run/probe.c
    run/progress.c run/secret_steps.c run/sites.c run/sorting.c run/stack_trace.c run/workers.c
    job.c job_counts.c job_task.c job_workers.c)
target_sources(pcf_interpreter PRIVATE
    memory/tracking.c
    workers/borrowing.c workers/letters.c workers/report.c workers/snapshot.c
    base/places.c screening/calls.c screening/fact.c screening/findings.c
    screening/instructions.c screening/paths.c screening/screening.c screening/sketch.c
    run/extrapolation.c run/horizon.c run/sample.c run/sighting.c run/stand_ins.c run/stretch.c
    run/sieve.c run/stand_in_letters.c
    run/sweep.c
    run/share.c turns.c)
target_link_libraries(pcf_interpreter PUBLIC pcf_format pcf_gadgets m)
