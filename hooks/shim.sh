#!/bin/sh
# git-memory shim. `git memory hooks uninstall` removes it, and puts back the hook that was here.
# That hook now runs from the folder below, under its own name. Put your own commands there.
hook=@HOOK@
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P)
earlier=$here.before-git-memory

# Both hooks get the refs that git sends to pre-push. The dot keeps the last line end.
input=
if [ "$hook" = pre-push ]; then
  input=$(cat && echo .)
fi

status=0
if [ -d "$earlier" ]; then
  # That hook may include its neighbours, or be a link to one.
  for file in "$here"/* "$here"/.[!.]*; do
    name=${file##*/}
    case $name in pre-commit | post-commit | pre-push | *.sample) continue ;; esac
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
case $0 in *.legacy) grep -qs "git-memory hook $hook" .pre-commit-config.yaml && exit "$status" ;; esac

# Only a refusal stops git. A missing or failing binary does not.
if command -v git-memory >/dev/null 2>&1; then
  printf %s "${input%.}" | git-memory hook "$hook" "$@"
  [ $? -ne 1 ] || exit 1
fi
exit "$status"
