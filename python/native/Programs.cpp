// The module itself, and programs, their inputs and their runs without a peer.
#include "libpcf/version.h"
#include "python/native/Bindings.h"
#include "python/native/Objects.h"
#include "python/native/Results.h"
#include "tools/common/LinkOption.h"
#include "tools/common/Security.h"
#include "tools/formats/JsonWriter.h"
#include "tools/formats/ValueFiles.h"
#include "tools/running/Findings.h"
#include "tools/running/Shape.h"

#include <nanobind/stl/map.h>

namespace pcf::python {
namespace {

using namespace nb::literals;

void raiseError(const std::exception_ptr &thrown, void *) {
    try {
        std::rethrow_exception(thrown);
    } catch (const Error &error) {
        const nb::object type = nb::module_::import_("pcf._errors")
                                    .attr("BY_STATUS")[nb::int_(static_cast<int>(error.status()))];
        PyErr_SetString(type.ptr(), error.what());
    }
}

std::vector<std::string> inputNames(const Program &program) {
    std::vector<std::string> names;
    for (const pcf_parameter *parameter : parametersOf(*program.module))
        if (pcf_parameter_owner(parameter) != PCF_PARTY_NOBODY) names.emplace_back(parameter->name);
    return names;
}

// With the lengths that were left out, and any secrets, which are samples.
std::string inputsJson(Run &run) {
    const Party &party = run.party();
    SecretText json;
    json += '{';
    size_t index = 0;
    for (const pcf_parameter *parameter : parametersOf(party.program())) {
        const std::unique_ptr<Image> &image = party.sharedInputs().at(index++);
        if (!image) continue;
        const Value value(party.program(), party.instance(), *parameter, image->data());
        appendJsonMember(json, parameter->name, value.slot, value.image, false);
    }
    return std::string(json) + "}";
}

std::string check(const Program &program, Mode mode, const InputSources &inputs, nb::handle given,
                  nb::handle hear) {
    PartyOptions options;
    options.mode = mode;
    options.inputs = inputs;
    options.peerSets = optionOf<std::vector<std::string>>(given, "peers_inputs");
    options.onlyChecks = true;
    const Party party(program.module, options, nullptr);
    Findings findings;
    Waiter().wait([&] { findings = checkInputs(party.instance()); }, hear);
    return findings.format();
}

void bindInputs(nb::module_ &core) {
    nb::class_<InputSources>(core, "Inputs")
        .def("__init__", [](InputSources *self) { (new (self) InputSources())->advice = ""; })
        .def(
            "add_value",
            [](InputSources &self, const std::string &name, const nb::object &value) {
                self.readers.emplace_back(name,
                                          [value](Destination &to) { readObject(value, to); });
            },
            "name"_a, "value"_a.none())
        .def("add_file",
             [](InputSources &self, const std::string &name, const Path &path) {
                 self.readers.emplace_back(name,
                                           [path](Destination &to) { readValueFile(path, to); });
             })
        .def("pad", &InputSources::addPad)
        .def("pick_columns",
             [](InputSources &self, const std::string &name, std::vector<std::string> picks) {
                 self.options[name].columns = std::move(picks);
             })
        .def("pick_lines", &InputSources::addLines);
}

} // namespace

std::optional<std::string> pathOf(nb::handle options, const char *name) {
    const auto path = optionOf<std::optional<Path>>(options, name);
    return path ? std::optional<std::string>(*path) : std::nullopt;
}

pcf_security securityOf(nb::handle options) {
    return securityNamed(optionOf<std::string>(options, "security"));
}

Run::Run(const Program &program, Mode mode, const InputSources &inputs, nb::handle given,
         RunLog &log) {
    options.mode = mode;
    options.inputs = inputs;
    options.seed = optionOf<std::optional<uint64_t>>(given, "seed");
    options.isGatesOnly = optionOf<bool>(given, "gates_only");
    if (const auto link = optionOf<std::optional<std::string>>(given, "link"))
        options.link = linkNamed(*link);
    for (const auto &[limit, value] : optionOf<std::map<int, uint64_t>>(given, "limits"))
        options.limits[static_cast<pcf_limit>(limit)] = value;
    const uint64_t threads = optionOf<std::optional<uint64_t>>(given, "threads").value_or(0);
    options.workers = static_cast<uint32_t>(std::min<uint64_t>(threads, UINT32_MAX));
    options.peerSets = optionOf<std::vector<std::string>>(given, "peers_inputs");
    options.stateFile = pathOf(given, "state");
    options.prepareFile = pathOf(given, "prepare");
    options.preparedFile = pathOf(given, "prepared");
    options.ledger = pathOf(given, "ledger");
    options.isNewState = optionOf<bool>(given, "new_state");
    options.hasClients = optionOf<bool>(given, "has_clients");
    held.emplace(program.module, options,
                 findProtocol(pathOf(given, "backend"), securityOf(given)));
    options.inputs = {}; // the caller's objects have been read
    held->warn = waiter.poster("warning");
    log.setPublicInputs(held->program(), held->instance());
    held->onStart = [this, &log] {
        start = Clock::now();
        log.setPublicInputs(party().program(), party().instance());
        log.markBegun();
    };
}

void Run::perform(const std::function<void()> &work, nb::handle hear, nb::handle progress) {
    start = Clock::now();
    const auto timed = [&] {
        work();
        seconds = secondsSince(start);
    };
    waiter.waitForRun(party(), timed, hear, progress);
}

void bindPrograms(nb::module_ &core) {
    nb::enum_<Mode>(core, "Mode")
        .value("ALICE", Mode::Alice)
        .value("BOB", Mode::Bob)
        .value("LOCAL", Mode::Local)
        .value("SIMULATE", Mode::Simulate)
        .value("COUNT", Mode::Count);
    nb::class_<Program>(core, "Module")
        .def("__init__",
             [](Program *self, const nb::bytes &file) {
                 new (self) Program{readProgram({file.c_str(), file.size()})};
             })
        .def_prop_ro("name", [](const Program &self) { return pcf_module_name(self.module.get()); })
        .def_prop_ro("inputs", inputNames);
    bindInputs(core);
    nb::class_<Run>(core, "Run")
        .def(nb::init<const Program &, Mode, const InputSources &, nb::handle, RunLog &>(),
             nb::keep_alive<1, 6>())
        .def(
            "run_alone",
            [](Run &self, nb::handle hear, nb::handle progress) {
                self.perform([&] { self.party().runAlone(self.waiter.poster("print")); }, hear,
                             progress);
            },
            "hear"_a, "progress"_a.none())
        .def("outputs",
             [](Run &self) {
                 return outputsOf(self.party().program(), self.party().instance(),
                                  self.party().role());
             })
        .def("costs", [](Run &self) { return self.costs().format(); })
        .def("lengths", [](Run &self) { return listLengths(self.party().lengths()); })
        .def("inputs_json", inputsJson)
        .def("check_state",
             [](Run &self) { call(pcf_instance_check_state, self.party().instance()); })
        .def("close", &Run::close)
        .def_prop_ro("withholds_outputs", [](Run &self) {
            return pcf_instance_withholds_outputs(self.party().instance());
        });
    core.def("check", check);
    core.def("resume_state", [](const Path &path) {
        bool wasMarked = false;
        call(pcf_state_resume, path.c_str(), &wasMarked);
        return wasMarked;
    });
}

} // namespace pcf::python

NB_MODULE(_core, core) {
    using namespace pcf::python;
    nb::set_leak_warnings(false); // a daemon thread keeps its objects to the end
    nb::register_exception_translator(raiseError);
    core.attr("VERSION") = pcf_version();
    bindPrograms(core);
    bindLogs(core);
    bindLinks(core);
    bindClients(core);
}
