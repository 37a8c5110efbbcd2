# shellcheck shell=bash
# The set-up that ./run, ./run-tests and .ci/run share. They set $root, the checkout's folder.
: "${root:?}"

# install_packages SECTION...: installs what is missing from those sections of packages.txt.
install_packages() {
  # Elsewhere than on Debian and its relatives, CMake names what it cannot find.
  command -v dpkg-query >/dev/null || return 0
  local wanted missing as_root=()
  mapfile -t wanted < <(awk -v sections=" $* " '
    /^## / { chosen = index(sections, " " $2 " ") }
    chosen && /^[a-z]/ { print $1 }' "$root/packages.txt")
  mapfile -t missing < <(printf '%s\n' "${wanted[@]}" | grep -vxFf <(
    dpkg-query --show --showformat '${Package} ${db:Status-Status}\n' | sed -n 's/ installed$//p'))
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" apt-get update -qq ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}"; then
    echo "pixref: cannot install packages. As root, run: apt-get install ${missing[*]}" >&2
    return 1
  fi
}

# build TARGET: configures build/ if need be and builds TARGET, one caller at a time.
build() (
  cd "$root" || exit
  mkdir -p build
  exec 9>build/setup.lock
  flock 9
  [[ -f build/build.ninja ]] || cmake --preset release || exit
  cmake --build --preset release --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1"
)
