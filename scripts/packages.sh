# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${SPREORDER_BUILD:-$root/build}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "No apt-get here; assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# shellcheck disable=SC2016
debian_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p; }

# Builds the given target. A new build folder gets code for this machine's GPU alone, or for one
# architecture if it has none, as each further one takes as long again.
export CUDAARCHS=${CUDAARCHS:-$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
  tr -d . | grep -E '^[0-9]+$' | sort -u | paste -sd ';' | grep . || echo 90)}
build_project() {
  cmake -S "$root" -B "$build" >/dev/null
  echo "Building in $build" >&2
  cmake --build "$build" --parallel "$(nproc)" --target "$1"
}

# Sets `python` to an environment that holds the tools for the Python package.
prepare_python() {
  install_packages python3-venv python3-dev
  python=$build/python-env/bin/python
  [[ -x $python ]] || python3 -m venv "$build/python-env"
  "$python" -m pip install --quiet --disable-pip-version-check -r "$root/python/requirements-dev.txt"
}

# Builds the wheel and installs it in that environment. It takes the build folder's settings, so
# that a compiler cache can serve most of it.
install_wheel() {
  local cache=$build/CMakeCache.txt settings
  local kept='SPREORDER_(CUDA|WERROR)|CMAKE_(CUDA_ARCHITECTURES|C_COMPILER|CXX_COMPILER)'
  prepare_python
  cmake -S "$root" -B "$build" >/dev/null
  mapfile -t settings < <(sed -nE "s/^($kept):[A-Z]+=/-Ccmake.define.\\1=/p" "$cache")
  rm -rf "$build/wheel"
  CMAKE_GENERATOR=$(sed -n 's/^CMAKE_GENERATOR:INTERNAL=//p' "$cache") \
  CMAKE_BUILD_PARALLEL_LEVEL=$(nproc) \
    "$python" -m pip wheel --quiet --no-deps --no-build-isolation --wheel-dir "$build/wheel" \
    -Cbuild-dir="$build/python-build" "${settings[@]}" "$root"
  "$python" -m pip install --quiet --no-deps --force-reinstall "$build"/wheel/*.whl
}

install_packages build-essential cmake libmetis-dev libarchive-dev zlib1g-dev \
  libpng-dev libsuitesparse-dev libopenblas-serial-dev libmatio-dev libjansson-dev
