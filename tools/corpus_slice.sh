#!/usr/bin/env bash
# Scores the solver on every eighth model of a reference folder beside the checkout, with that
# folder's independent checker. It fails on a false success, a crash, or fewer models solved than
# the reference run of Ipopt solves.
#
#   tools/corpus_slice.sh build/hestenes [../shared]
set -euo pipefail
solver=$1
reference=${2:-../shared}
scores=$(mktemp)
trap 'rm -f "$scores"' EXIT

mapfile -t models < <(find "$reference/corpus/models" -name '*.nl.xz' | LC_ALL=C sort | awk 'NR % 8 == 0')
"$reference/judge/judge" run "$solver print_level=0" "${models[@]}" >"$scores"
awk -F, '
  FNR == 1 { next }
  NR == FNR { ipopt[$1] = $2; next }
  { ours += $2 == "solved"; theirs += ipopt[$1] == "solved" }
  $2 == "false-success" || $2 == "crash" || ($2 == "infeasible" && ipopt[$1] == "solved") { print $1 ": " $2; wrong++ }
  END { print "solved " ours " of " FNR - 1 " models; Ipopt solves " theirs; exit wrong > 0 || ours < theirs || ours == 0 }
' "$reference/corpus/ipopt.csv" "$scores"
