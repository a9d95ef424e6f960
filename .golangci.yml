version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocognit, gocritic, intrange, misspell, modernize, nilerr, revive, testifylint, unconvert, unparam, usestdlibvars, usetesting]
  settings:
    gocognit:
      min-complexity: 25
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
