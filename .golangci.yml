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
    # Imports point down the layers of docs/architecture.md. Tests may import anything.
    depguard:
      rules:
        standard-library-only:
          list-mode: strict
          files: ["**/memory/*.go", "**/swift/demangle/*.go", "!$test"]
          allow: [$gostd]
        machine:
          list-mode: lax
          files: ["**/image/**", "**/sourcemap/**", "**/container/**", "**/process/**", "**/code/**", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/swift, desc: the machine layer knows no language }
            - { pkg: github.com/bonnet/bonnet/objc, desc: the machine layer knows no language }
            - { pkg: github.com/bonnet/bonnet/ghc, desc: the machine layer knows no language }
        below-analyses:
          list-mode: lax
          files: ["**/image/**", "**/sourcemap/**", "**/container/**", "**/process/**", "**/code/**", "**/swift/**", "**/objc/**", "**/ghc/**", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/info, desc: analyses stand above this layer }
            - { pkg: github.com/bonnet/bonnet/asm, desc: analyses stand above this layer }
            - { pkg: github.com/bonnet/bonnet/lookup, desc: analyses stand above this layer }
            - { pkg: github.com/bonnet/bonnet/dump, desc: analyses stand above this layer }
            - { pkg: github.com/bonnet/bonnet/cost, desc: analyses stand above this layer }
            - { pkg: github.com/bonnet/bonnet/layouts, desc: analyses stand above this layer }
        below-front-ends:
          list-mode: lax
          files: ["!**/cmd/**", "!**/internal/cli/**", "!**/internal/render/**", "!**/internal/web/**", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/internal/cli, desc: only front ends know flags and terminals }
            - { pkg: github.com/bonnet/bonnet/internal/render, desc: only front ends know flags and terminals }
            - { pkg: github.com/spf13/cobra, desc: only front ends know flags and terminals }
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
