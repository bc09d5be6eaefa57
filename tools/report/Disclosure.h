// Who learns what. It is read from the program, none of which is run.
#pragma once

#include "tools/report/Source.h"

namespace pcf {

// A place where a program makes something public.
struct Opening {
    Line line;
    std::string function; // only if the line is unknown

    auto operator<=>(const Opening &) const = default;
};

struct Openings {
    const char *name;
    std::string title;
    std::vector<Opening> places;
    pcf_parties learners = PCF_PARTY_BOTH;
};

// The calls of pcf_reveal, the checks, and then the faults.
std::vector<Openings> findOpenings(const pcf_program &program);

// "FILE:LINE: CODE", safe to print.
std::string describeOpening(const SourceText &text, const Opening &opening);

// These three are safe to print.
std::string declarationOf(const pcf_program &program, const pcf_parameter &parameter);
std::string describeOwner(const pcf_parameter &parameter);
std::string describeRecipients(const pcf_parameter &parameter);

// All of the above, as lines of text.
std::string describeDisclosure(const pcf_program &program);

} // namespace pcf
