#!/usr/bin/env bash
# try_wheel.sh WHEEL MICROMAMBA: uses WHEEL on a system that is only conda-forge's Python and the
# glibc of CentOS 7, and then installs the last commit by its git URL in a bare Debian. Needs root.
set -euo pipefail

readonly wheel=$1 micromamba=$2
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tests/package/bare_root.sh
source "$checkout/tests/package/bare_root.sh"

fail() {
  echo "wheel: $*" >&2
  exit 1
}

# Gives the system in $1 a Python in /conda, with these packages too.
add_python() {
  "$micromamba" create --yes --quiet --prefix "$1/conda" --relocate-prefix /conda --always-copy \
    --override-channels --channel conda-forge python pip numpy grpcio protobuf "${@:2}"
  cp "$checkout/tests/package/use_wheel.py" "$1/"
}

# It has no shell, no C++ library, no certificates and no PATH.
try_wheel() {
  local old=$bare/old name=${wheel##*/}
  add_python "$old" sysroot_linux-64=2.17
  mv "$old"/conda/*-linux-gnu/sysroot/* "$old/"
  mkdir "$old"/{dev,proc,tmp}
  cp "$wheel" "$old/"
  # shellcheck disable=SC2016
  inside bash -euc '
    mount --rbind /dev /old/dev && mount -t proc proc /old/proc
    python() { env --unset PATH /usr/sbin/chroot /old /conda/bin/python "$@"; }
    python -m pip install --quiet --no-index --root-user-action ignore "/$0"
    python /use_wheel.py' "$name"
}

# With the environment active, as its user would have it. There is no index to ask.
in_conda() { inside PATH=/conda/bin:/usr/bin CONDA_PREFIX=/conda "$@"; }

try_git() {
  local said advice pip=(python -m pip install --quiet --no-index --no-build-isolation
    --no-cache-dir --root-user-action ignore git+file:///atwood.git)
  add_python "$bare" setuptools wheel
  git clone --quiet --bare --no-hardlinks "$checkout" "$bare/atwood.git"
  inside apt-get update -qq
  inside apt-get install -y -qq --no-install-recommends git >/dev/null

  if said=$(in_conda "${pip[@]}" 2>&1); then fail "it was installed with no server to use"; fi
  advice=$(grep -o 'apt-get install .*' <<<"$said") || fail "the refusal gives no advice: $said"

  in_conda ATWOOD_SERVER=127.0.0.1:50051 "${pip[@]}"
  in_conda python -c 'import atwood'
  in_conda python -m pip uninstall --quiet --yes --root-user-action ignore atwood

  inside sh -c "$advice -y -qq" >/dev/null
  # With the flags and the locale of ./dev, what that has compiled can come from the cache.
  in_conda ${LANG:+"LANG=$LANG"} CMAKE_ARGS=-DATWOOD_WARNINGS_AS_ERRORS=ON "${pip[@]}"
  inside PATH= /conda/bin/python /use_wheel.py
}

try_wheel
try_git
echo "The wheel and the git install work"
