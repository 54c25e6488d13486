#!/usr/bin/env bash
# Compiles, without generating code, each header alone or each C++ block of the documentation.
# Both stay within C++20, which is all that a user's program needs.
set -euo pipefail
cd "$(dirname "$0")/.."
work=build/syntax/$1
rm -rf "$work"
mkdir -p "$work"

flags=(-std=c++20 -Wall -Wextra -Wpedantic -Wshadow -Werror -Iinclude -DOMPI_SKIP_MPICXX)
for folder in $(pkg-config --cflags-only-I eigen3 mpi-cxx) /usr/include/ampl-netlib-solvers \
  .cache/cppad/include; do
  flags+=(-isystem "${folder#-I}")
done

# Parsing Eigen once saves most of the time. Only a file that includes it anyway gets it for free.
# shellcheck disable=SC2317  # xargs calls it
check() {
  local compiler=$1 source=$2 precompiled=()
  shift 2
  if [[ $("$compiler" "$@" -M "$source") == *Eigen/Core* ]]; then
    precompiled=(-include "$(dirname "$source")/$compiler.hpp")
  fi
  "$compiler" "$@" "${precompiled[@]}" -fsyntax-only "$source"
}
export -f check

if [[ $1 == headers ]]; then
  compilers=(clang++-22 g++)
  find include -name '*.hpp' | while read -r header; do
    echo "#include <${header#include/}>" >"$work/${header//\//_}.cpp"
  done
else
  compilers=(clang++-22)
  find . -path './.*' -prune -o -path ./build -prune -o -name '*.md' -exec awk -v work="$work" '
    /^```/ && out { close(out); out = ""; next }
    out { print > out }
    /^```(cpp|c\+\+)/ { out = work "/" ++count ".cpp"; printf "#line %d \"%s\"\n", FNR + 1, FILENAME > out }
  ' {} +
fi

status=0
sources=("$work"/*.cpp)
for compiler in "${compilers[@]}"; do
  options=("${flags[@]}")
  [[ $compiler == g++ ]] || options+=("$CXXFLAGS")
  echo '#include <Eigen/Core>' >"$work/$compiler.hpp"
  "$compiler" "${options[@]}" -x c++-header "$work/$compiler.hpp" -o "$work/$compiler.hpp.gch"
  printf '%s\n' "${sources[@]}" | xargs -P "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" -I {} \
    bash -c 'check "$@"' check "$compiler" {} "${options[@]}" || status=1
  echo "$compiler: checked ${#sources[@]} $1"
done
exit $status
