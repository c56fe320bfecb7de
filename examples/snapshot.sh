#!/bin/sh
# Usage: snapshot.sh SOURCE.hs DIR
# Builds and strips DIR/app, runs it until it says "ready", and saves its memory as DIR/core.
set -eu
dir=$2
ghc -v0 -O -package-env - -outputdir "$dir" -o "$dir/app" "$1"
strip "$dir/app"
mkfifo "$dir/in" "$dir/out"
"$dir/app" <"$dir/in" >"$dir/out" &
exec 3>"$dir/in"
read -r _ <"$dir/out"
bonnet heap save -p $! -o "$dir/core" 2>"$dir/log" >&2 || { cat "$dir/log" >&2; exit 1; }
echo >&3
wait
