#include "tools/report/Report.h"

#include "runtime/session/session.h"
#include "support/Error.h"
#include "support/Files.h"
#include "support/Text.h"
#include "tools/common/LinkOption.h"

#include <ctime>

namespace pcf {
namespace {

ReportFormat formatOf(const ReportOptions &options, const std::string &output) {
    const auto isChosen = [&](const std::string &name) {
        return options.format.empty() ? output.ends_with("." + name) : options.format == name;
    };
    if (isChosen("json")) return formatJson;
    if (isChosen("html")) return formatHtml;
    if (isChosen("text") || options.format.empty()) return formatText;
    throw Error("unknown report format " + quote(options.format) + "; choose text, json or html");
}

// Probes would add to the time, so this counts the program itself.
pcf_plan planFor(const pcf_program &program, const Inputs &inputs, const pcf_protocol *given,
                 const ReportOptions &options) {
    const Job job = newCountingJob(program, inputs);
    pcf_job_set_gates_only(job.get(), options.isGatesOnly);
    pcf_job_set_link(job.get(), options.link);
    return pcf_make_plan(given, job.get());
}

uint64_t timeOnLink(const Report &report, const pcf_costs &costs, const pcf_traffic &traffic) {
    const pcf_candidate &chosen = *pcf_chosen(&report.plan);
    if (chosen.ending == PCF_COUNTED) return report.plan.counting_time + chosen.time.total;
    return pcf_time_run(chosen.protocol, &costs, &traffic, report.link).total;
}

Report makeReport(const pcf_module &module, const ReportOptions &options,
                  const Recompiler &recompiler) {
    const pcf_program &program = programOf(module);
    const pcf_protocol *protocol = nullptr;
    const bool isMalicious = options.security == PCF_MALICIOUS;
    if (isMalicious) call(pcf_protocol_secure, &protocol, options.security);
    Report report{program, SourceText(program), false, isMalicious, options.link};
    report.remarks = remarkOnDirectives(program);
    const ProbedProgram probed(program, report.text);
    call(pcf_verify, &probed.program());
    const Inputs inputs = readPublicInputs(module, options.inputs);
    const Job job = newCountingJob(probed.program(), inputs, options.exactSteps);
    pcf_job_allow_estimates(job.get());
    for (uint32_t index = 0; index < inputs.size(); index++)
        if (inputs[index]) // samples too
            pcf_job_set_input(job.get(), index, inputs[index]->data(), inputs[index]->size());
    pcf_job_set_gates_only(job.get(), options.isGatesOnly);
    pcf_job_set_link(job.get(), options.link);
    report.plan = planFor(program, inputs, protocol, options);
    const Prices prices(report.plan, options.link);
    pcf_fit_job(job.get(), &prices.protocol());
    report.isGatesOnly = pcf_job_is_gates_only(job.get());

    pcf_site *sites = nullptr;
    size_t siteCount = 0;
    pcf_error error;
    const std::clock_t start = std::clock();
    const pcf_status status = pcf_job_profile(job.get(), &sites, &siteCount, &error);
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    const std::unique_ptr<pcf_site, decltype(&std::free)> owner(sites, std::free);
    if (status != PCF_OK) throw Error(error.message, status);
    report.estimate = pcf_job_estimate(job.get());
    report.estimate.is_extrapolated |= report.plan.is_extrapolated;
    const pcf_costs costs = pcf_job_costs(job.get());
    report.breakdown = breakDown(probed, {sites, siteCount}, Meter(prices));
    const pcf_traffic traffic = prices.trafficOf(costs);
    report.costs = {tallyRun(prices, costs, report.breakdown.sum), traffic.ots, costs.peak_wires,
                    isGiven(options.link) ? timeOnLink(report, costs, traffic) : 0};
    const std::vector<Advice> costly =
        makeRemarks(report.breakdown, report.costs.bytes(), report.isGatesOnly);
    report.remarks.insert(report.remarks.end(), costly.begin(), costly.end());
    // Without its optimisations the interpreter has no values, so it cannot pass a reveal.
    if (report.estimate.uses_samples) return report;
    const uint64_t exactSteps = report.estimate.is_extrapolated ? options.exactSteps / 16 + 1 : 0;
    report.savings = findSavings(
        {program, inputs, prices, options.link, report.isGatesOnly, seconds, exactSteps},
        recompiler);
    return report;
}

} // namespace

void checkReportOptions(const ReportOptions &options, std::vector<std::string> keptFiles) {
    for (const std::string &file : filesOf(options.inputs)) keptFiles.push_back(file);
    for (const std::string &output : options.outputs) {
        formatOf(options, output);
        checkDestination("the report", output, keptFiles);
    }
}

void writeReport(const pcf_module &module, const ReportOptions &options,
                 const Recompiler &recompiler) {
    const Report report = makeReport(module, options, recompiler);
    for (const std::string &output : options.outputs)
        writeFile(output, formatOf(options, output)(report));
}

} // namespace pcf
