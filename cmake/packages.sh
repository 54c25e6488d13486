# shellcheck shell=bash
# How `dev` and `.ci/run` get their tools. Both source this from the project's root.

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Installs the Debian packages that are missing. Elsewhere CMake finds or fetches the libraries.
need() {
  command -v apt-get >/dev/null || return 0
  local package missing=() root=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    "${missing[@]}"
}

need_build_tools() { need ninja-build ccache pkg-config git libeigen3-dev libcereal-dev; }

# Left alone, clang takes the distribution's C++ library, which may be older than that of g++.
need_clang() {
  need clang-22 libomp-22-dev "$@"
  CXXFLAGS=--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")
  export CXXFLAGS
}

# The libraries behind the headers in interop/, whose tests are skipped without them.
need_interop() {
  need libamplsolver-dev libopenmpi-dev openmpi-bin
  if need_conda cppad cppad; then
    export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$PWD/.cache/cppad
  else
    echo "Going on without CppAD."
  fi
}

# Installs conda-forge packages under .cache/NAME. It fails where there is no micromamba.
need_conda() {
  local prefix=$PWD/.cache/$1
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) == "$*" ]] && return 0
  command -v micromamba >/dev/null || { echo "micromamba is needed to install: $*" && return 1; }
  echo "Installing with micromamba into $prefix: $*"
  micromamba create -y -q -p "$prefix" -c conda-forge "$@" && echo "$*" >"$prefix/.packages"
}

# Configures a preset, with ccache where there is one.
configure() {
  cmake --preset "$@" --log-level=WARNING -Wno-unused-cli \
    -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)"
}
