#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing. Needs root or sudo only if some are.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "This is not Debian, so nothing is installed. These packages, or their like, are needed: $*" >&2
  echo "environment.yml has them all from conda-forge: see docs/install.md." >&2
  exit 0
fi

missing=()
for package in "$@"; do
  status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
  [[ $status == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "There is no sudo, so nothing is installed. As root, run: apt-get install ${missing[*]}" >&2
    echo "Without root, environment.yml has them all from conda-forge: see docs/install.md." >&2
    exit 0
  fi
  apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
"${apt[@]}" update || echo "Some package lists could not be updated; trying those at hand." >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >/dev/null || {
  echo "If this system has no such packages, environment.yml has them all from conda-forge: see docs/install.md." >&2
  exit 1
}
