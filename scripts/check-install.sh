#!/bin/sh
# Installs the committed tree in both ways that users can, and builds a site with each binary far from the checkout.
set -eu
repository=$(git rev-parse --show-toplevel)
module=$(go list -m)
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

git clone -q "$repository" "$scratch/clone"
git -C "$scratch/clone" tag -f v0.0.1-check
(cd "$scratch/clone" && go mod download && GOBIN="$scratch/from-clone" go install ./cmd/ctxcost)

# The module is not published, so git is pointed at the clone. A module cache of its own keeps the made-up version out of yours.
downloads=$(go env GOMODCACHE)/cache/download
(cd "$scratch" && GOBIN="$scratch/from-url" GOMODCACHE="$scratch/modules" GOPROXY="file://$downloads" GOPRIVATE="$module" GOSUMDB=off \
  GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$scratch/clone.insteadOf" GIT_CONFIG_VALUE_0="https://$module" \
  go install "$module/cmd/ctxcost@v0.0.1-check")

cp -R "$scratch/clone/examples/handbook" "$scratch/docs"
rm -rf "$scratch/clone"
cd "$scratch"
for way in from-clone from-url; do
  "./$way/ctxcost" build docs -o "$way/site"
  ls "$way/site/calculator/index.html" "$way"/site/assets/*.wasm
done
cmp from-clone/site/ctxcost-manifest.json from-url/site/ctxcost-manifest.json
./from-url/ctxcost --version | grep v0.0.1-check
