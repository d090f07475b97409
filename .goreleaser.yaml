version: 2

project_name: quboc

builds:
  - main: ./cmd/quboc
    env:
      - CGO_ENABLED=0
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
    files:
      - LICENSE
      - README.md
      - spec.md
      - docs

checksum:
  name_template: checksums.txt

release:
  github:
    owner: quboc
    name: quboc
