#!/bin/sh
# Usage: unwound.sh SOURCE SCRATCH N. With --unwind N, SOURCE must print what it does natively, at
# every level. A loop that was not cut in time would cost millions of gates.
set -eux
clang -std=gnu23 -I "$(pcfcc --print-include-dir)" "$1" -o "$2.native"
"$2.native" >"$2.expected"
test -s "$2.expected"
for level in -O0 -O1 -O2; do
    pcfcc "$level" --unwind "$3" "$1" -o "$2.pcf"
    pcfrun "$2.pcf" --sim --set zero=0 --stats "$2.json" 2>&1 >/dev/null | diff "$2.expected" -
    grep -E '"and_gates": [0-9]{1,7},' "$2.json"
done
