#!/bin/sh
# Usage: refused.sh PROGRAM LAST. Each shape up to LAST must be refused as a secret loop.
set -eux
for shape in $(seq 0 "$2"); do
    pcfrun "$1" --count --set "shape=$shape" --max-secret-iterations 100000 2>&1 |
        grep 'only a secret can end this loop'
done
