#include "tools/running/Costs.h"

#include "support/JsonText.h"
#include "tools/common/Estimate.h"
#include "tools/common/WorkKinds.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace pcf {
namespace {

constexpr auto fields = std::to_array<std::pair<const char *, pcf_cost>>({
    {"and_gates", PCF_COST_AND_GATES},
    {"xor_gates", PCF_COST_XOR_GATES},
    {"half_gates", PCF_COST_HALF_GATES},
    {"private_and_gates", PCF_COST_PRIVATE_AND_GATES},
    {"ots", PCF_COST_OTS},
    {"peak_wires", PCF_COST_PEAK_WIRES},
    {"alice_input_bits", PCF_COST_ALICE_INPUT_BITS},
    {"bob_input_bits", PCF_COST_BOB_INPUT_BITS},
    {"alice_output_bits", PCF_COST_ALICE_OUTPUT_BITS},
    {"bob_output_bits", PCF_COST_BOB_OUTPUT_BITS},
    {"bytes_sent", PCF_COST_BYTES_SENT},
    {"bytes_received", PCF_COST_BYTES_RECEIVED},
    {"round_trips", PCF_COST_ROUND_TRIPS},
});

void addForecast(JsonText &json, const pcf_forecast &forecast) {
    json.string("backend");
    json.string(forecast.backend);
    json.string("transfers");
    if (forecast.transfers != nullptr)
        json.string(forecast.transfers);
    else
        json.raw("null");
    json.string("predicted_seconds");
    json.raw(forecast.microseconds != 0
                 ? std::to_string(static_cast<double>(forecast.microseconds) / 1e6)
                 : "null");
}

void addCounts(JsonText &json, const Costs::Counts &counts) {
    for (const auto &[name, cost] : fields) {
        json.string(name);
        json.number(counts.at(cost));
    }
}

void addWorker(JsonText &json, const Costs::Counts &counts, const pcf_worker_usage &usage) {
    json.startObject();
    addCounts(json, counts);
    json.string("fetched_bytes");
    json.number(usage.fetched_bytes);
    json.string("processor_seconds");
    json.raw(std::to_string(usage.processor_seconds));
    json.endObject();
}

Costs::Counts readCounts(const std::function<uint64_t(pcf_cost)> &read, bool hasSent) {
    Costs::Counts counts{};
    for (const auto &[name, cost] : fields) counts.at(cost) = read(cost);
    if (!hasSent) counts[PCF_COST_BYTES_SENT] = counts[PCF_COST_BYTES_RECEIVED] = 0;
    return counts;
}

// Of a later run.
void addUp(Costs::Counts &counts, const Costs::Counts &more) {
    const uint64_t peak = std::max(counts[PCF_COST_PEAK_WIRES], more[PCF_COST_PEAK_WIRES]);
    std::ranges::transform(counts, more, counts.begin(), std::plus());
    counts[PCF_COST_PEAK_WIRES] = peak;
}

} // namespace

Costs::Costs(const pcf_instance *instance, bool hasSent, double taken, uint32_t listed)
    : counts(readCounts(std::bind_front(pcf_instance_cost, instance), hasSent)), seconds(taken),
      estimate(pcf_instance_estimate(instance)), forecast(pcf_instance_forecast(instance)) {
    for (uint32_t i = 0; i < listed; i++)
        workers.emplace_back(
            readCounts(std::bind_front(pcf_instance_worker_cost, instance, i), hasSent),
            pcf_instance_worker_usage(instance, i));
    for (size_t kind = 0; kind < bytesByKind.size(); kind++)
        bytesByKind.at(kind) =
            pcf_instance_bytes_of_kind(instance, static_cast<pcf_work_kind>(kind));
}

Costs &Costs::operator+=(const Costs &more) {
    addUp(counts, more.counts);
    workers.resize(more.workers.size());
    for (size_t i = 0; i < workers.size(); i++) {
        addUp(workers[i].first, more.workers[i].first);
        workers[i].second.fetched_bytes += more.workers[i].second.fetched_bytes;
        workers[i].second.processor_seconds += more.workers[i].second.processor_seconds;
    }
    std::ranges::transform(bytesByKind, more.bytesByKind, bytesByKind.begin(), std::plus());
    seconds += more.seconds;
    estimate.stops_at_reveal |= more.estimate.stops_at_reveal;
    estimate.uses_samples |= more.estimate.uses_samples;
    estimate.is_extrapolated |= more.estimate.is_extrapolated;
    estimate.steps_run += more.estimate.steps_run;
    forecast = {more.forecast.backend, more.forecast.transfers,
                forecast.microseconds + more.forecast.microseconds};
    return *this;
}

std::string Costs::format(std::optional<uint64_t> runs) const {
    SecretText line;
    JsonText json(line);
    json.startObject();
    addCounts(json, counts);
    json.string("bytes_by_kind");
    json.startObject();
    for (size_t kind = 0; kind < workKindNames.size(); kind++) {
        json.string(workKindNames.at(kind));
        json.number(bytesByKind.at(kind));
    }
    json.endObject();
    if (forecast.backend != nullptr) addForecast(json, forecast);
    if (const char *extent = extentOf(estimate)) {
        json.string("counted");
        json.string(extent);
    }
    if (estimate.is_extrapolated) {
        json.string("extrapolated");
        json.raw("true");
        json.string("steps_run");
        json.number(estimate.steps_run);
    }
    json.string("seconds");
    json.raw(std::to_string(seconds));
    if (!workers.empty()) {
        json.string("workers");
        json.startArray();
        for (const auto &[own, usage] : workers) addWorker(json, own, usage);
        json.endArray();
    }
    if (runs) {
        json.string("runs");
        json.number(*runs);
    }
    json.endObject();
    return std::string(line) + "\n";
}

} // namespace pcf
