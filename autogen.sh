#!/bin/sh
# Makes the build system, then runs configure here with the given arguments.
set -e
source=$(dirname "$0")
autoreconf -fi "$source"
[ -n "$NOCONFIGURE" ] || "$source/configure" "$@"
