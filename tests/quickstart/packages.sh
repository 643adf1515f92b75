# shellcheck shell=sh

# Installs those of the given Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of: $*" >&2
    return
  fi

  missing=
  for package; do
    dpkg-query --show --showformat '${db:Status-Status}\n' "$package" \
      2>/dev/null | grep -qx installed || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0

  echo "Installing$missing"
  sudo=
  [ "$(id -u)" = 0 ] || sudo=sudo
  # One unreachable source need not matter. If it does, the next step says so.
  $sudo apt-get -qq update || true
  # shellcheck disable=SC2086 # The packages are separate words.
  $sudo env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends $missing
}
