#!/usr/bin/env bash
# Runs a PostgreSQL for tests until it gets a signal, with its data and its only socket in FOLDER.
# It is ready when FOLDER/data/postmaster.pid says so; until then that file comes and goes. Bash
# ignores SIGQUIT, so send that until the process ends.
#
#   postgres.sh FOLDER
set -euo pipefail

folder=$1
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
shopt -s nullglob
found=(/usr/lib/postgresql/*/bin/initdb "$root"/.tools/postgresql/usr/lib/postgresql/*/bin/initdb)
initdb=${found[0]:-$(readlink -f "$(command -v initdb)")}

# PostgreSQL refuses to run as root, and another user may not be able to read the checkout.
as_owner=()
if ((EUID == 0)); then
  as_owner=(setpriv --reuid nobody --regid nogroup --clear-groups --pdeathsig keep)
  if [[ $initdb == "$root"/* ]]; then
    cp -an "$root/.tools/postgresql" "$folder/"
    initdb=$folder/${initdb#"$root/.tools/"}
  fi
  chown nobody "$folder"
fi

cd "$folder"
if [[ ! -d data ]]; then
  "${as_owner[@]}" "$initdb" --pgdata data --username atwood --auth trust --encoding UTF8 \
    --locale C --no-sync >&2
fi
exec "${as_owner[@]}" "$(dirname "$initdb")/postgres" -D data -k "$folder" -c listen_addresses= \
  -c jit=off -c shared_buffers=16MB -c dynamic_shared_memory_type=mmap
