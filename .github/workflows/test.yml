name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  make:
    runs-on: ubuntu-latest # has Chrome and Node.js
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test, race, check-install]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - run: npm ci --no-audit --no-fund
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
      - run: go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
        if: matrix.target == 'lint'
      - run: make "$TARGET"
        env:
          TARGET: ${{ matrix.target }}
