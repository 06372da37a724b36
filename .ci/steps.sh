# shellcheck shell=bash
# What .ci/run and .ci/full share. A step is a function named step_NAME, and installs what it needs.

# shellcheck source=scripts/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/setup.sh"
cd "$root" || exit

work=${FVMG_CI_DIR:-$root/build-ci}
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# The builds differ in a few files, and share the rest.
export CMAKE_CXX_COMPILER_LAUNCHER=ccache

need() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  install_packages "${missing[@]}"
}

# Installs into the caller's $venv, or else $work/python. Neither is on the PATH.
need_from_pypi() {
  local folder=${venv:-$work/python}
  need python3-venv
  [[ -x $folder/bin/pip ]] || /usr/bin/python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet "$@"
}

# test_docs PYTEST ARGUMENTS... The docs' commands get the Python that has their packages.
test_docs() {
  need_from_pypi pytest markdown-it-py matplotlib 'reframe-hpc==4.*'
  PATH=$work/python/bin:$PATH pytest --quiet "$@"
}

# configure NAME [CMAKE OPTIONS...] prepares the build folder $work/NAME. Warnings are errors there.
configure() {
  "${cmake:-cmake}" -S . -B "$work/$1" -DCMAKE_COMPILE_WARNING_AS_ERROR=ON "${@:2}"
}

# configure_for_amd ARCHITECTURE
configure_for_amd() {
  need libamdhip64-dev clang-19 lld-19 clang-tools-19
  # Debian's device libraries are too old for gfx942.
  [[ -d $work/rocm/lib ]] || micromamba create --quiet --yes --prefix "$work/rocm" --no-deps \
    --channel conda-forge rocm-device-libs=6.4.3
  HIP_DEVICE_LIB_PATH=$work/rocm/lib/amdgcn/bitcode \
    configure "$1" -C .ci/hip/amd.cmake -DCMAKE_HIP_ARCHITECTURES="$1"
}

# build_for_amd ARCHITECTURE leaves the compiler's report on each kernel in $work/ARCHITECTURE.log.
build_for_amd() {
  configure_for_amd "$1"
  if ! cmake --build "$work/$1" --clean-first --target fvmg_program fvmg_tiles_fit &>"$work/$1.log"; then
    grep -v 'remark:' "$work/$1.log"
    return 1
  fi
}

run_steps() {
  local step
  for step in "$@"; do
    declare -F "step_$step" >/dev/null || {
      echo "There is no step '$step'. The steps are: $(compgen -A function step_ | sed 's/^step_//' | xargs)" >&2
      return 2
    }
  done
  install_build_packages
  need ccache git
  for step in "$@"; do
    echo "=== $step (at $SECONDS s)"
    "step_$step"
  done
}
