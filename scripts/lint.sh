#!/usr/bin/env bash
# Installs missing linters and runs them all. Reports every finding before it fails.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}" \
    git clang-format-19 clang-tidy-19 gcc shellcheck
cd "$root"

# clang-tidy needs each file's flags, and the headers that the build generates.
build release -DPCF_BUILD_TESTS=ON

[[ -f build-wheel/compile_commands.json && -d build/python ]] || install_python_package "$@"

make_environment linters
linters=build/linters

files() {
    git ls-files --cached --others --exclude-standard -- "$@"
}

# Usage: compiled PATTERN [FOLDER]. The files that a build compiles. A unity file stands for its parts.
compiled() {
    sed -nE 's/^ *"file": "(.*)",?$/\1/p' "${2:-build}/compile_commands.json" | grep -E "$1" | sort -u
}

# C files under test/ that the build does not compile are test data, and odd on purpose.
check_layout() {
    { files '*.c' '*.h' '*.cpp' ':!test/*.c' ':!test/*/Inputs/*' && compiled '\.c$'; } |
        xargs -d '\n' clang-format-19 --dry-run -Werror
}

# Usage: tidy [OPTION...], given lines that are in turn -p=BUILD_FOLDER and a file.
tidy() {
    xargs -d '\n' -P "$(getconf _NPROCESSORS_ONLN)" -n 2 clang-tidy-19 --quiet "$@" 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

to_tidy() {
    compiled "$@" | sed "i-p=${2:-build}"
}

check_c() {
    to_tidy '\.c$' | tidy
}

# On C++ the static analyser would spend minutes inside LLVM and Catch2. The other checks need not
# parse those libraries' templates that nothing uses.
check_cpp() {
    { to_tidy '/_core\.dir/' build-wheel && to_tidy '\.(cpp|cxx)$'; } |
        tidy '--checks=-clang-analyzer-*' --extra-arg=-fdelayed-template-parsing \
            --extra-arg=-Wno-delayed-template-parsing-in-cxx20
}

# The library must also build with GCC.
check_gcc() {
    files 'pcf/*.c' 'interpreter/*.c' 'api/*.c' |
        xargs -P "$(getconf _NPROCESSORS_ONLN)" -n 32 gcc -fsyntax-only -Wall -Werror -I. -Iinclude
}

check_python() {
    files '*.py' '*.pyi' | xargs "$linters/bin/ruff" check --quiet &&
        files '*.py' '*.pyi' | xargs "$linters/bin/ruff" format --quiet --diff &&
        files '*.py' '*.pyi' ':!test/' |
        xargs "$linters/bin/mypy" --python-executable build/python/bin/python
}

check_layers() {
    scripts/layers.py
}

check_shell() {
    files '*.sh' .ci/run | xargs shellcheck --external-sources
}

failed=()
for check in layout layers python shell gcc c cpp; do
    echo "Linting: $check"
    "check_$check" || failed+=("$check")
done
((${#failed[@]} == 0)) || fail "the linters found faults in: ${failed[*]}"
