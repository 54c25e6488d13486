#!/usr/bin/env bash
# Builds a user's project twice, outside the checkout: on an installed copy, and on the last commit
# through FetchContent. Neither may need more than Eigen.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$root/tests/consumer" source

options=(-G Ninja --log-level=WARNING -Wno-unused-cli
  -DCMAKE_DISABLE_FIND_PACKAGE_{Catch2,cereal,benchmark}"=ON")

consume() {
  cmake -S source -B "$1" "${options[@]}" "${@:2}"
  cmake --build "$1"
  "$1/consumer"
}

cmake -S "$root" -B library "${options[@]}" -DHESTENES_BUILD_{TESTS,EXAMPLES,TOOLS}=OFF
cmake --install library --prefix staged >/dev/null
mv staged moved
consume installed -DCMAKE_PREFIX_PATH="$work/moved"
consume fetched -DHESTENES_URL="file://$root" -DHESTENES_TAG="$(git -C "$root" rev-parse HEAD)"
