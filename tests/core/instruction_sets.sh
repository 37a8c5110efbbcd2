#!/bin/bash
# Fails if a function that any x86-64 processor may reach has AVX instructions. That happens when
# the linker keeps the copy of an inline function that was compiled for a wide instruction set.
# Clones that the compiler makes for one object file (.isra and the like) are not shared.
set -euo pipefail

objdump --disassemble --no-show-raw-insn "$1" | awk '
  /^[0-9a-f]+ <.*>:$/ { name = $2 }
  $2 ~ /^v(mov|add|mul|zero|p|broadcast|cvt|fm|xor)/ {
    if (name ~ /avx2|avx512|4fma3|\.(isra|constprop|part)\./) { wide++ } else { leaked[name] = 1 }
  }
  END {
    for (name in leaked) { print "AVX in " name; status = 1 }
    if (!wide) { print "found no AVX code at all"; status = 1 }
    exit status
  }'
