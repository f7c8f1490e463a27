#!/usr/bin/env bash
# Makes the folder of a PrairieLearn question, or brings one up to date:
#
#   make-question.sh ASSIGNMENT FOLDER IMAGE [VARIANTS]
#
# IMAGE is the name under which the Dockerfile here was pushed. PrairieLearn cannot run atwood while
# it shows a question, so the problems of VARIANTS students (100) are written out beforehand.
# The programs are those in ATWOOD_BIN, or else those built or installed with this script.
set -euo pipefail

variants=${4:-100}
if (($# < 3 || $# > 4)) || [[ ! $variants =~ ^[1-9][0-9]{0,3}$ ]]; then
  echo "usage: make-question.sh ASSIGNMENT FOLDER IMAGE [VARIANTS, from 1 to 9999]" >&2
  exit 2
fi
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
bin=$here/../../build/bin
[[ -d $bin ]] || bin=$here/../../../bin
atwood=${ATWOOD_BIN:-$bin}/atwood
assignment=$1 folder=$2 image=$3
export ATWOOD_SERVER=

"$atwood" check "$assignment" --copy-to "$folder/tests" >&2
mapfile -t students < <(seq -f '--student=variant-%g' "$variants")
problems=$("$atwood" problem "$assignment" --format json "${students[@]}")

printf '%s\n' "$problems" >"$folder/problems.jsonl"
cp "$here/question/grade.sh" "$folder/tests/"
# An instructor may have edited these.
for file in question.html server.py; do
  [[ -e $folder/$file ]] || cp "$here/question/$file" "$folder/"
done

earlier={}
if [[ -e $folder/info.json ]]; then earlier=$(<"$folder/info.json"); fi
info=$(jq --null-input --argjson earlier "$earlier" --arg image "$image" \
  --arg uuid "$(</proc/sys/kernel/random/uuid)" --arg name "$(basename "$folder")" '
  {$uuid, title: (input.title | select(. != null and . != "") // $name), topic: "Mechanics",
   type: "v3", gradingMethod: "External", singleVariant: true,
   externalGradingOptions: {enabled: true, entrypoint: "/grade/tests/grade.sh", timeout: 60}}
  + $earlier | .externalGradingOptions.image = $image' <"$folder/problems.jsonl")
printf '%s\n' "$info" >"$folder/info.json"
