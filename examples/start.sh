#!/bin/sh
# Usage: start.sh SOURCE.swift DIR
# Builds DIR/app, runs it until it says "ready", and prints its process id. It ends by itself after a minute.
set -eu
swiftc -module-name App -o "$2/app" "$1"
mkfifo "$2/out"
"$2/app" --wait >"$2/out" 2>&1 &
grep -q ready "$2/out"
echo $!
