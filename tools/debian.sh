# Installs Debian packages, for bazelw and tools/install.sh.
# shellcheck shell=bash

# The packages of floe's libraries, one on a line.
library_packages() {
  sed -n 's/^ *debian = "\(.*\)",$/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../third_party/deps.bzl"
}

# pip hides a build's output, so the question goes to the terminal itself.
may_use_sudo() {
  local answer
  [[ ${FLOE_SUDO-} != 1 ]] || return 0
  { printf '\nfloe needs some Debian packages. Run "%s"? [y/N] ' "$1" >/dev/tty; } 2>/dev/null &&
    read -r answer </dev/tty && [[ ${answer,,} =~ ^y(es)?$ ]]
}

# install_packages PACKAGE...: installs those that are missing, or names the command and fails.
install_packages() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  local command="sudo apt-get install ${missing[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  [[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
  if [[ ${apt[0]} != sudo ]] || may_use_sudo "$command"; then
    echo "installing Debian packages: ${missing[*]}" >&2
    "${apt[@]}" update >&2 || echo "could not refresh the package lists; trying the old ones" >&2
    "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null && return
  fi
  printf 'error: floe needs some Debian packages. Run this, and then try again:\n  %s\n' "$command" >&2
  return 1
}
