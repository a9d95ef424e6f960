version: 2
project_name: ctxcost

before:
  hooks:
    - sh scripts/notices.sh

builds:
  - main: ./cmd/ctxcost
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, THIRD_PARTY_NOTICES, README.md, CHANGELOG.md, docs/*, examples/**/*]

checksum:
  name_template: checksums.txt
