// Keeps a command's secrets from the other users of its host, and off the disk.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace pcf {

// Returns a copy of main's arguments, without the command's name. Each value given with --set
// leaves the originals, and so the process list. Only the program could say which are public.
std::vector<std::string> takeArguments(std::span<char *> argv);

// Whatever the limits and the system's handler of crashes. Throws an Error if it cannot.
void forbidCoreFiles();

} // namespace pcf
