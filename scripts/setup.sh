# shellcheck shell=bash
# The set-up that scripts/run, scripts/test and the checks in .ci/ share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs Debian packages. Given none, it needs no root and no network.
install_packages() {
  (($# > 0)) || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing $*"
  if ! { "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@"; }; then
    echo "Could not install $*. docs/building.md shows how to build with packages of your own."
    return 1
  fi
}

# has_header COMPILER HEADER
has_header() {
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$2" | "$1" -E -x c++ - &>/dev/null
}

# What is already there is kept, wherever it came from.
install_build_packages() {
  local tool missing=()
  for tool in g++ make cmake; do
    command -v $tool >/dev/null || missing+=("$tool")
  done
  has_header g++ CLI/CLI.hpp || missing+=(libcli11-dev)
  has_header g++ fmt/core.h || missing+=(libfmt-dev)
  has_header g++ nlohmann/json.hpp || missing+=(nlohmann-json3-dev)
  has_header g++ gmock/gmock.h || missing+=(libgtest-dev libgmock-dev)
  has_header mpicxx mpi.h || missing+=(libopenmpi-dev openmpi-bin)
  install_packages "${missing[@]}"
}

# Arguments go to cmake --build. A build folder that is already configured keeps its options.
set_up_and_build() {
  install_build_packages
  [[ -f $root/build/CTestTestfile.cmake ]] || cmake -S "$root" -B "$root/build" -DFVMG_TESTS=ON
  cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
