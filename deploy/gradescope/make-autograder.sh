#!/usr/bin/env bash
# Makes the zip file that Gradescope takes for a programming assignment:
#
#   make-autograder.sh ASSIGNMENT AUTOGRADER.zip
#
# It holds the assignment, its figures, both programs and their libraries, so it needs no network
# and no package, whatever Linux the base image has. Run it on x86-64 Linux, as Gradescope's
# machines are. The programs are those in ATWOOD_BIN, or else those built or installed with it.
set -euo pipefail

if (($# != 2)); then
  echo "usage: make-autograder.sh ASSIGNMENT AUTOGRADER.zip" >&2
  exit 2
fi
if [[ $(uname -m) != x86_64 ]]; then
  echo "Gradescope runs x86-64 programs; use an image built with --platform linux/amd64" >&2
  exit 1
fi
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$here/../../build/bin
[[ -d $bin ]] || bin=$here/../../../bin
bin=${ATWOOD_BIN:-$bin}
archive=$(realpath -m "$2")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

ATWOOD_SERVER='' "$bin/atwood" check "$1" --copy-to "$stage" >&2
cp "$here/setup.sh" "$here/run_autograder" "$stage/"

mkdir -p "$stage"/atwood/{libexec,lib/gconv}
for program in atwood atwood-server; do
  cp "$bin/$program" "$stage/atwood/libexec/"
  cp "$here/launch.sh" "$stage/atwood/$program"
done
libraries=$(ldd "$bin/atwood" "$bin/atwood-server" | awk '$2 == "=>" { print $3 }' | sort -u)
xargs -d '\n' cp -L -t "$stage/atwood/lib" <<<"$libraries"
# The loader lies beside the launchers, because `atwood` looks for its server beside /proc/self/exe.
cp -L "$(ldd "$bin/atwood" | awk '$1 ~ /^\/.*\/ld-/ { print $1 }')" "$stage/atwood/ld.so"

# The C library loads these by itself, to read files that Windows has saved.
gconv=$(dirname "$(realpath "$(grep '/libc\.so' <<<"$libraries")")")/gconv
for encoding in CP1252 UTF-16; do
  cp "$gconv/$encoding.so" "$stage/atwood/lib/gconv/"
  printf 'module %s %s %s 1\n' "$encoding//" INTERNAL "$encoding" INTERNAL "$encoding//" "$encoding"
done >"$stage/atwood/lib/gconv/gconv-modules"

cd "$stage"
zip --quiet --recurse-paths autograder.zip ./*
cp autograder.zip "$archive"
echo "Upload $archive to Gradescope. It holds the key, so keep it from students." >&2
