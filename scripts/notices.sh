#!/bin/sh
# Writes THIRD_PARTY_NOTICES: the licence of Go, and of every module linked on any platform.
set -eu
{
  echo "Go $(go env GOROOT)"
  for system in linux darwin windows; do
    GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/ctxcost
  done | sort -u
} | while read -r name dir; do
  licences=$(find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort)
  [ -n "$licences" ] || { echo "$name has no licence file" >&2; exit 1; }
  printf '==== %s ====\n\n' "$name"
  echo "$licences" | while read -r licence; do cat "$licence"; echo; done
done >THIRD_PARTY_NOTICES
