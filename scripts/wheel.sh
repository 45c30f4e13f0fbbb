# shellcheck shell=bash disable=SC2154
# The part of scripts/release that makes a wheel for any Linux with glibc 2.28.

# CUDA 12 runs on older drivers than 13, and 12.9 knows every GPU that we support. METIS is Debian's
# version, so that both give the same orderings.
install_wheel_tools() {
  [[ -x $tools/bin/auditwheel ]] && return
  CONDA_OVERRIDE_ARCHSPEC=x86_64 micromamba create --quiet --yes --prefix "$tools" -c conda-forge \
    sysroot_linux-64=2.28 _x86_64-microarch-level=1 gxx_linux-64=14 cmake=3 ninja patchelf \
    python=3.12 pip cuda-version=12.9 cuda-nvcc libcusparse-dev \
    metis=5.1.0 libamd libcolamd libpng jansson zlib bzip2 liblzma-devel zstd
  # AMD names these without using them, and the second is under the LGPL.
  amd=$(realpath "$tools/lib/libamd.so")
  in_tools patchelf --remove-needed libgfortran.so.5 --remove-needed libquadmath.so.0 --output "$amd~" "$amd"
  mv "$amd~" "$amd"
  "$tools/bin/python" -m pip install --quiet auditwheel build nanobind scikit-build-core
}

in_tools() { micromamba run --prefix "$tools" "$@"; }

# Unpacks the named packages of Debian 13, with their patches, into the current folder.
fetch_sources() {
  local apt=(apt-get -qq -oDir::{Etc::SourceList="$PWD/list",Etc::SourceParts=/dev/null})
  apt+=(-oDir::{State::Lists,Cache}"=$PWD/lists" -oAPT::Sandbox::User="$(id -un)")
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) trixie main" >list
  mkdir -p lists/partial
  "${apt[@]}" update
  "${apt[@]}" source "$@" >/dev/null
}

build_library() {
  in_tools cmake -G Ninja -S "$1" -B "$1/built" -DCMAKE_BUILD_TYPE=MinSizeRel \
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_{INSTALL_PREFIX,PREFIX_PATH}="$tools" "${@:2}" --log-level=ERROR \
    --no-warn-unused-cli -Wno-deprecated >"$1/log"
  in_tools cmake --build "$1/built" --target install >>"$1/log"
}

# conda-forge's libarchive brings LZO, which is under the GPL, and its HDF5 brings a web client.
build_lean_libraries() (
  [[ -e $tools/lib/libmatio.so ]] && return
  rm -rf "$work/libraries"
  mkdir "$work/libraries"
  cd "$work/libraries" || return
  fetch_sources libarchive hdf5 libmatio
  build_library libarchive-*/ -DBUILD_SHARED_LIBS=ON \
    -DENABLE_{OPENSSL,LIBB2,LZ4,LIBXML2,EXPAT,ICONV,ACL,XATTR,TAR,CPIO,CAT,UNZIP,TEST,WERROR}=OFF
  build_library hdf5-*/ -DBUILD_{SHARED_LIBS,TESTING}=OFF -DHDF5_ENABLE_SZIP_SUPPORT=OFF \
    -DHDF5_BUILD_{TOOLS,UTILS,EXAMPLES,HL_LIB}=OFF -DHDF5_ENABLE_Z_LIB_SUPPORT=ON
  LDFLAGS=-Wl,--exclude-libs,ALL build_library libmatio-*/ -DHDF5_USE_STATIC_LIBRARIES=ON \
    -DMATIO_BUILD_TESTING=OFF
)

# Prints the licence of a conda-forge package.
licence_of() {
  "$tools/bin/python" - "$tools"/conda-meta/"$1"-[0-9]*.json <<'PYTHON'
import json, pathlib, sys
package = pathlib.Path(json.load(open(sys.argv[1]))["extracted_package_dir"])
texts = [file.read_bytes() for file in sorted(package.glob("info/licenses/**/*")) if file.is_file()]
sys.stdout.buffer.write(b"\n".join(texts)) if texts else sys.exit(f"{package.name} has no licence")
PYTHON
}

# A wheel takes every LICENSE* beside pyproject.toml.
add_licences() {
  local package
  for package in metis libamd libcolamd libpng jansson bzip2 liblzma zstd \
    cuda-cudart-static_linux-64 cuda-cccl_linux-64; do
    licence_of "$package" >"$1/LICENSE.${package%_linux-64}"
  done
  for package in libarchive hdf5 libmatio; do
    cp "$work/libraries/$package"-*/COPYING "$1/LICENSE.$package"
  done
  sed '/SPDX/q' "$tools/include/suitesparse/SuiteSparse_config.h" >"$1/LICENSE.libsuitesparseconfig"
  cat /usr/share/common-licenses/Apache-2.0 >>"$1/LICENSE.metis"
  cat "$tools"/share/licenses/libstdc++/* /usr/share/common-licenses/GPL-3 >"$1/LICENSE.gcc-runtime"
  cp "$tools"/lib/python3.12/site-packages/nanobind-*/licenses/LICENSE "$1/LICENSE.nanobind"
  sed '/\*\//q' "$tools"/lib/python3.12/site-packages/nanobind/ext/robin_map/include/tsl/robin_map.h \
    >"$1/LICENSE.robin-map"
}

make_wheel() {
  local source=$work/wheel-source static=$work/static
  build_lean_libraries
  rm -rf "$source" "$work/unrepaired"
  cp -a "$work/source" "$source"
  add_licences "$source"
  # It is loaded at its first use, so auditwheel would not know to bundle it.
  cp -L "$tools"/lib/libmatio.so.[0-9][0-9] "$source/python/spreorder"
  in_tools patchelf --remove-rpath "$source"/python/spreorder/libmatio.so.*
  # The C++ library of such a system is too old, so the linker is shown only the static one.
  mkdir -p "$static"
  ln -sf "$(in_tools x86_64-conda-linux-gnu-g++ -print-file-name=libstdc++.a)" "$static"
  # shellcheck disable=SC2016
  in_tools python -m build --wheel --no-isolation --outdir "$work/unrepaired" \
    -Cbuild-dir="$work/wheel" -Ccmake.define.CMAKE_INSTALL_RPATH='$ORIGIN' \
    -Ccmake.define.CMAKE_MODULE_LINKER_FLAGS="-L$static" \
    -Ccmake.define.SPREORDER_REQUIRE="CUDA;METIS;AMD;LIBARCHIVE;MATIO;PNG;JANSSON" "$source"
  LD_LIBRARY_PATH=$tools/lib in_tools auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
    --wheel-dir "$dist" "$work"/unrepaired/*.whl
}
