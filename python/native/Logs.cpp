// The record of runs, and the hash that a program must have.
#include "python/native/Bindings.h"
#include "tools/running/Client.h"

namespace pcf::python {

void bindLogs(nb::module_ &core) {
    nb::class_<RunLog>(core, "Log")
        .def("__init__",
             [](RunLog *self, const std::string &role, bool hasPeer, nb::handle given) {
                 new (self) RunLog(pathOf(given, "log"), role,
                                   hasPeer ? protectionOf(peerOptionsOf(given)) : "");
             })
        .def("set_program",
             [](RunLog &self, const Program &program) { self.setProgram(*program.module); })
        .def("set_peer", &RunLog::setPeer)
        .def("open", &RunLog::open)
        .def("drop", &RunLog::drop)
        .def_prop_ro("is_open", &RunLog::isOpen)
        .def("begin_call",
             [](RunLog &self, const Program &program, const Client &client) {
                 self.setPublicInputs(*program.module, client.ownInstance());
                 self.markBegun();
             })
        .def("record_call",
             [](RunLog &self, const Client &client, double seconds) {
                 self.recordSuccess({client.ownInstance(), false, seconds, 0});
             })
        .def("record_run", [](RunLog &self, Run &run) { self.recordSuccess(run.costs()); })
        .def("record_failure", &RunLog::recordFailure);
    core.def("expect", [](const Program &program, const std::string &hash) {
        expectProgram(*program.module, hash);
    });
}

} // namespace pcf::python
