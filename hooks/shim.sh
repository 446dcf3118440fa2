#!/usr/bin/env sh
# git-memory shim. `git memory hooks uninstall` removes it, and puts back the hook that was here.
# That hook now runs from the folder below, under its own name. Put your own commands there.
#
# If Git LFS says that this hook already exists: there is nothing to do. It runs Git LFS for you.
hook=@HOOK@
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
earlier=$here.before-git-memory

# Every program below gets the refs that git sends to pre-push. The dot keeps the last line end.
input=
if [ "$hook" = pre-push ]; then
  input=$(cat && echo .)
fi

status=0
if [ -d "$earlier" ]; then
  # That hook may include its neighbours, or be a link to one.
  for file in "$here"/* "$here"/.[!.]*; do
    name=${file##*/}
    case ${name%.legacy} in pre-commit | post-commit | pre-push | *.sample) continue ;; esac
    if [ -e "$file" ] && [ ! -e "$earlier/$name" ]; then
      ln -sf "../${here##*/}/$name" "$earlier/$name" 2>/dev/null
    fi
  done
fi
if [ -x "$earlier/$hook" ]; then
  printf %s "${input%.}" | "$earlier/$hook" "$@"
  status=$?
  if [ "$status" -ne 0 ] && [ "$hook" != post-commit ]; then
    exit "$status"
  fi
fi

# The pre-commit framework renames a hook that it finds, and runs it beside its own configuration.
is_in_config=
case $0 in *.legacy) grep -qs "git-memory hook $hook" .pre-commit-config.yaml && is_in_config=yes ;; esac

# Only a refusal stops git. A missing or failing binary does not.
if [ -z "$is_in_config" ] && command -v git-memory >/dev/null 2>&1; then
  printf %s "${input%.}" | git-memory hook "$hook" "$@"
  [ $? -ne 1 ] || exit 1
fi

# Git LFS installs its hooks only where there are none. Without this, a push would leave its objects behind.
if [ "$hook" != pre-commit ] && git config filter.lfs.clean >/dev/null &&
  { [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] || git config lfs.storage >/dev/null; } &&
  ! { [ -x "$earlier/$hook" ] && grep -qs "^[^#]*git[ -]lfs $hook" "$earlier/$hook"; }; then
  printf %s "${input%.}" | git lfs "$hook" "$@" || exit
fi
exit "$status"
