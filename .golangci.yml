version: "2"

formatters:
  enable:
    - gofmt

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gochecknoinits # start-up time is measured
    - gocritic
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Reports go through a buffered writer, whose Flush returns the first error.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*bufio.Writer).Write
        - (*bufio.Writer).WriteByte
        - (*bufio.Writer).WriteRune
        - (*bufio.Writer).WriteString
    gocritic:
      disabled-checks:
        - ifElseChain
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks:
        - all
        - -ST1000 # revive checks package comments
        - -ST1005 # a message may open with a name: Swift, Mach-O
        - -QF*
    # The layers themselves are checked by cmd/bonnet/layers_test.go.
    depguard:
      rules:
        standard-library-only:
          list-mode: strict
          files: ["**/memory/*.go", "**/swift/demangle/*.go", "!$test"]
          allow: [$gostd]
        front-ends-only:
          list-mode: lax
          files: ["!**/internal/cli/**"]
          deny:
            - { pkg: github.com/spf13/cobra, desc: only the command line knows flags }
  exclusions:
    rules:
      # Closing what was only read cannot lose anything.
      - linters: [errcheck]
        source: '^\s*defer .*\.Close\(\)$'
      - linters: [gochecknoinits]
        path: _test\.go
      # Examples end with log.Fatal by convention.
      - text: exitAfterDefer
        path: _test\.go
      # A parser's loop may do all its work in its condition.
      - text: empty-block
        source: '^\s*for '

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
