#!/bin/bash
# Drags a slider of the viewer for five seconds, and prints its frames and new pictures a second.
# Usage: xvfb-run -a -s '-screen 0 1280x720x24' bench/viewer.sh [EFFECT [ROW]]
# ROW counts the effect's parameters from 1.
set -euo pipefail
program=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../build/pixref
y=$((21 + 28 * ${2:-1}))

"$program" view "${1:-gaussian-blur}" --size 512x512 --device llvmpipe &
xdotool search --sync --name ': pass - pixref' >/dev/null

moves=()
for ((i = 0; i < 500; i++)); do
  sweep=$((i % 160))
  moves+=(mousemove $((130 + (sweep < 80 ? sweep : 160 - sweep))) "$y" sleep 0.01)
done
xdotool mousemove 130 "$y" sleep 0.2 mousedown 1 "${moves[@]}" mouseup 1 sleep 0.2 key q
wait
