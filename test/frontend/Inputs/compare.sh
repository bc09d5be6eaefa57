#!/bin/sh
# Usage: compare.sh CC SOURCE SCRATCH. Compares what SOURCE prints natively and under --sim.
set -eu
"$1" -std=gnu23 -fno-builtin -fwrapv -I "$(pcfcc --print-include-dir)" "$2" -o "$3.native" -lm
"$3.native" >"$3.expected"
test -s "$3.expected"
for level in -O0 -O2; do
    pcfcc "$level" "$2" -o "$3.pcf" 2>"$3.actual" || cat "$3.actual"
    pcfrun "$3.pcf" --sim --set zero=0 >/dev/null 2>>"$3.actual" || echo failed >>"$3.actual"
    sed -i '/: warning: signed overflow/d' "$3.actual"
    diff "$3.expected" "$3.actual" | head -n 20
    cmp -s "$3.expected" "$3.actual"
done
