#!/bin/sh
# Installs git-memory and its man pages. `./install.sh --help` says how.
set -eu

# contrib/package/build.py fills these in, in the copy that is published with a release.
stamped_version=''
stamped_repository=''

usage() {
  cat <<'END'
Usage: install.sh [--prefix DIR] [--repository URL] [--build | --exact]

Downloads the release of git-memory that this script belongs to, checks its
checksum, and installs it. In a checkout, it builds with cargo if there is no
release to download.

  --prefix DIR      Install in DIR/bin and DIR/share/man. The default is ~/.local
                    or ~/.cargo, whichever has its bin on PATH.
  --repository URL  Download from URL/releases/download/vVERSION/. The default is
                    $GIT_MEMORY_REPOSITORY, or else where this script came from.
  --build           Build the checkout, and download nothing.
  --exact           Build the checkout unless the release was made from the same code.
  --source-id       Print the hash of the checkout's code that --exact compares.
END
}

say() {
  printf '%s\n' "$@" >&2
}

fail() {
  say "error: $1" "hint: $2"
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

parse_arguments() {
  prefix=''
  repository=${GIT_MEMORY_REPOSITORY:-$stamped_repository}
  mode=download
  while [ $# -gt 0 ]; do
    case $1 in
      --prefix | --repository)
        [ -n "${2:-}" ] || fail "$1 needs a value." 'See install.sh --help.'
        if [ "$1" = --prefix ]; then prefix=$2; else repository=$2; fi
        shift
        ;;
      --prefix=?*) prefix=${1#*=} ;;
      --repository=?*) repository=${1#*=} ;;
      --build | --exact | --source-id) mode=${1#--} ;;
      -h | --help)
        usage
        exit
        ;;
      *) fail "cannot understand the argument '$1'." 'See install.sh --help.' ;;
    esac
    shift
  done
  # The shell does not expand the tilde in --prefix=~/tools.
  case $prefix in
    '' | /* | ?:[/\\]*) ;;
    \~ | \~/*) prefix=${HOME:?}${prefix#?} ;;
    *) prefix=$PWD/${prefix#./} ;;
  esac
}

# Sets `version`, and `checkout` if this script lies in the source. In a pipe, $0 is the shell and not a file of ours.
find_own_version() {
  checkout=''
  version=$stamped_version
  [ -z "$version" ] || return 0
  folder=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
  if ! [ -f "$0" ] || ! grep -qs '^name = "git-memory"$' "$folder/Cargo.toml"; then
    fail 'this copy of install.sh works only in a checkout of git-memory.' \
      'Run it there, or use the install.sh that is published with a release.'
  fi
  checkout=$folder
  version=$(sed -n 's/^version = "\(.*\)"$/\1/p' "$checkout/Cargo.toml" | head -n 1)
}

# Prints the web address of the checkout's remote, or nothing if it has none or that is a folder.
address_of_remote() {
  # Without a .git of its own, git would answer for some other repository around the checkout.
  [ -e "$checkout/.git" ] || return 0
  git -C "$checkout" config --get remote.origin.url | sed -n -E \
    -e 's#^ssh://([^/@]*@)?([^/:]+)(:[0-9]+)?/#https://\2/#' \
    -e 's#^[^/:@]+@([^/:]+):/?#https://\1/#' \
    -e 's#^(https?://)[^/]*@#\1#' \
    -e '\#^https?://#p'
}

# Prints the checksum of its input.
sha256() {
  if has sha256sum; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

# A hash of all that goes into the binary. A commit's id would not do, since GitHub gives an action no .git.
source_id() (
  cd "$checkout"
  files=$(find Cargo.toml Cargo.lock build.rs .cargo/config.toml hooks src templates -type f ! -name '.*' | LC_ALL=C sort)
  {
    printf '%s\n' "$files"
    printf '%s\n' "$files" | tr '\n' '\0' | xargs -0 cat
  } | sha256
)

# Sets `target`, which is empty if no release has a binary for this machine, and `program`.
find_platform() {
  program=git-memory
  machine=$(uname -sm)
  case $machine in
    'Linux x86_64') target=x86_64-unknown-linux-gnu ;;
    'Linux aarch64') target=aarch64-unknown-linux-gnu ;;
    'Darwin x86_64') target=x86_64-apple-darwin ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    MINGW* | MSYS* | CYGWIN*) target=x86_64-pc-windows-msvc program=git-memory.exe ;;
    *) target='' ;;
  esac
  if [ "${machine%% *}" = Linux ] && ldd --version 2>&1 | grep -q musl; then
    machine="$machine with musl in place of glibc, as on Alpine"
    target=''
  fi
}

is_on_path() {
  case :$PATH: in *:"$1":* | *:"$1"/:*) return 0 ;; *) return 1 ;; esac
}

# Unless the user named a prefix, sets `destination` to the first of these that is on PATH, or else to ~/.local.
choose_destination() {
  destination=${prefix%/}
  [ -z "$prefix" ] || return 0
  for destination in "$@"; do
    if is_on_path "$destination/bin"; then return 0; fi
  done
  destination=$local_home
}

# Fetches one file of the release into $work, or sets `obstacle` and fails.
fetch() {
  url=$release/$1
  if has curl; then
    # A download that began with TLS must not be redirected out of it.
    case $url in https:*) redirects='=https' ;; *) redirects='=http,https' ;; esac
    curl --fail --silent --show-error --location --proto-redir "$redirects" --retry 2 --connect-timeout 15 \
      --speed-limit 100 --speed-time 60 --output "$work/$1" --url "$url" && return 0
  elif has wget; then
    wget -q -t 3 -T 60 -O "$work/$1" -- "$url" && return 0
  else
    obstacle='neither curl nor wget is installed'
    advice='Install either, and try again.'
    return 1
  fi
  obstacle="cannot download $(printf %s "$url" | sed 's#://[^/]*@#://#')"
  return 1
}

# Unpacks the release in $work/$name. If there is no release to be had, it sets `obstacle` instead.
download() {
  [ -n "$repository" ] || [ -z "$checkout" ] || repository=$(address_of_remote)
  if [ -z "$target" ]; then
    obstacle="no release has a binary for $machine"
    return 0
  elif [ -z "$repository" ]; then
    obstacle='no address is known to download a release from'
    return 0
  fi
  repository=${repository%/}
  release=${repository%.git}/releases/download/v$version
  name=git-memory-v$version-$target

  fetch SHA256SUMS || return 0
  expected=$(awk -v file="$name.tar.gz" '$2 == file || $2 == "*" file { print $1 }' "$work/SHA256SUMS")
  if [ -z "$expected" ]; then
    obstacle="the release's SHA256SUMS does not list $name.tar.gz"
    return 0
  fi
  say "Downloading $name.tar.gz"
  fetch "$name.tar.gz" || return 0
  # A wrong checksum may mean that someone changed the file, so it must not be hidden behind a build that succeeds.
  actual=$(sha256 <"$work/$name.tar.gz")
  [ "$actual" = "$expected" ] ||
    fail "the checksum of $name.tar.gz is $actual, but SHA256SUMS says $expected." \
      'Nothing was installed. Try again, and tell the maintainers if it happens twice.'
  (cd "$work" && tar -xzof "$name.tar.gz") || fail "cannot unpack $name.tar.gz." "Check that $work has room."

  if [ -n "$checkout" ] && [ "$(cat "$work/$name/source-id")" != "$(source_id)" ]; then
    if [ "$mode" = exact ]; then
      obstacle="the code here is not the code of release $version"
    else
      say "The code here differs from release $version. To install it instead, run install.sh --build."
    fi
  fi
}

# The binary is tried under another name and then renamed, so a hook never meets a broken or half-written one.
install_download() {
  choose_destination "$local_home" "$cargo_home"
  staged=$destination/bin/.new-$$-$program
  installed=$destination/bin/$program
  [ ! -d "$installed" ] || fail "$installed is a folder." 'Move it away, or name another place with --prefix.'
  { mkdir -p "$destination/bin" && cp "$work/$name/bin/$program" "$staged" && chmod 755 "$staged"; } ||
    fail "cannot write to $destination." 'Name another place with --prefix.'
  if ! "$staged" --version >/dev/null; then
    obstacle="the release's binary does not run on this machine"
    return 0
  fi
  [ ! -L "$installed" ] ||
    say "$installed was a link, such as pipx, uv or npm makes. Uninstalling with that tool may delete the new file."
  mv -f "$staged" "$installed"
  install_man_pages
}

# The program writes them itself, since it knows not to write through the links that another installer left.
install_man_pages() {
  PATH=$destination/bin:$PATH "$destination/bin/$program" man --install >/dev/null 2>&1 ||
    say "The man pages were not installed. 'git memory man --install' says why, and 'git memory help' needs none."
}

build() {
  has cargo || fail 'building needs cargo, which is not on PATH.' \
    'Install Rust and a C compiler, or name the place of a release with --repository.'
  choose_destination "$cargo_home" "$local_home"
  say 'Building this checkout with cargo, which takes several minutes.'
  # Cargo's record of what it installed belongs only in its own folder. It reads .cargo/config.toml from where it runs.
  if [ "$destination" = "$cargo_home" ]; then set --; else set -- --no-track; fi
  (cd "$checkout" && cargo install --locked --force --path . --root "$destination" "$@") ||
    fail 'the build failed.' "Cargo's message is above. docs/installing.md says what a build needs."
  install_man_pages
}

report() {
  installed=$destination/bin/$program
  say "Installed $("$installed" --version) as $installed"
  found=$(command -v git-memory || true)
  if ! is_on_path "$destination/bin"; then
    quoted=$(printf %s "$destination/bin" | sed 's/["$`\\]/\\&/g')
    say "$destination/bin is not on your PATH, so git will not find it. Add this to your shell's profile:" \
      "  export PATH=\"$quoted:\$PATH\""
  elif ! [ "$found" -ef "$installed" ]; then
    say "$found comes earlier on your PATH, so git will run that instead. Remove it to use the new one."
  fi
}

main() {
  parse_arguments "$@"
  find_own_version
  [ "$mode" = download ] || [ -n "$checkout" ] ||
    fail "--$mode needs the source." 'Run the install.sh in a checkout of git-memory.'
  has sha256sum || has shasum || fail 'neither sha256sum nor shasum is installed.' 'Install either, and try again.'
  if [ "$mode" = source-id ]; then
    source_id
    return
  fi

  find_platform
  [ -n "${HOME:-}$prefix" ] || fail 'HOME is not set.' 'Name a place with --prefix.'
  local_home=${HOME:-}/.local
  cargo_home=${CARGO_HOME:-${HOME:-}/.cargo}
  obstacle='' staged=''
  advice='Name the place of a release with --repository, or run install.sh in a checkout to build it.'
  work=$(mktemp -d)
  trap 'rm -rf "$work" ${staged:+"$staged"}' EXIT
  trap 'exit 130' HUP INT TERM

  if [ "$mode" = build ]; then
    build
  else
    download
    [ -n "$obstacle" ] || install_download
    if [ -n "$obstacle" ]; then
      [ -n "$checkout" ] || fail "$obstacle." "$advice"
      say "No prebuilt binary is used: $obstacle."
      build
    fi
  fi
  report
}

# Nothing runs before this last line, so a download of the script that was cut short does no harm.
{ main "$@"; }
