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
    depguard:
      rules:
        standard-library-only:
          list-mode: strict
          files: ["**/memory/*.go", "**/swift/demangle/*.go", "!$test"]
          allow: [$gostd]
        front-ends-only:
          list-mode: lax
          files: ["!**/internal/cli/**", "!**/internal/cmd/gendocs/**"]
          deny:
            - { pkg: github.com/spf13/cobra, desc: only the command line knows flags }
        # The layers of docs/architecture.md, written here by go generate ./cmd/bonnet.
        below-front-ends:
          files: ["${base-path}/{info,lookup,dump,layouts,asm,cost,size,size/internal/claim,size/internal/records,size/internal/infer,diff,heap,trace,inspect,breakpoint,call,hook,internal/remote,internal/swift/live,internal/swift/objects,internal/swift/mirror,internal/swift/convention,internal/swift/literal,internal/ghc/closure,internal/ghc/objects,internal/ghc/provenance,internal/ghc/view,internal/ghc/waste,sites,program,names,swift/demangle,swift/metadata,swift/source,swift/layout,swift/frozen,swift/compiler,objc,objc/ctype,ghc,ghc/zcode,ghc/infotable,ghc/stg,image,container,sourcemap,code,internal/flow,internal/unwind,process,internal/malloc,patch,memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/cmd/bonnet$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/cli$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/render$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/web$, desc: it is in a higher layer }
        below-analyses:
          files: ["${base-path}/{internal/swift/live,internal/swift/objects,internal/swift/mirror,internal/swift/convention,internal/swift/literal,internal/ghc/closure,internal/ghc/objects,internal/ghc/provenance,internal/ghc/view,internal/ghc/waste,sites,program,names,swift/demangle,swift/metadata,swift/source,swift/layout,swift/frozen,swift/compiler,objc,objc/ctype,ghc,ghc/zcode,ghc/infotable,ghc/stg,image,container,sourcemap,code,internal/flow,internal/unwind,process,internal/malloc,patch,memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/info$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/lookup$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/dump$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/layouts$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/asm$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/cost$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/size$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/size/internal/claim$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/size/internal/records$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/size/internal/infer$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/diff$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/heap$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/trace$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/inspect$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/breakpoint$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/call$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/hook$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/remote$, desc: it is in a higher layer }
        below-runtimes:
          files: ["${base-path}/{program,names,swift/demangle,swift/metadata,swift/source,swift/layout,swift/frozen,swift/compiler,objc,objc/ctype,ghc,ghc/zcode,ghc/infotable,ghc/stg,image,container,sourcemap,code,internal/flow,internal/unwind,process,internal/malloc,patch,memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/internal/swift/live$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/swift/objects$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/swift/mirror$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/swift/convention$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/swift/literal$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/ghc/closure$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/ghc/objects$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/ghc/provenance$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/ghc/view$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/ghc/waste$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/sites$, desc: it is in a higher layer }
        below-program:
          files: ["${base-path}/{swift/demangle,swift/metadata,swift/source,swift/layout,swift/frozen,swift/compiler,objc,objc/ctype,ghc,ghc/zcode,ghc/infotable,ghc/stg,image,container,sourcemap,code,internal/flow,internal/unwind,process,internal/malloc,patch,memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/program$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/names$, desc: it is in a higher layer }
        below-languages:
          files: ["${base-path}/{image,container,sourcemap,code,internal/flow,internal/unwind,process,internal/malloc,patch,memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/swift/demangle$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/swift/metadata$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/swift/source$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/swift/layout$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/swift/frozen$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/swift/compiler$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/objc$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/objc/ctype$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/ghc$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/ghc/zcode$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/ghc/infotable$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/ghc/stg$, desc: it is in a higher layer }
        below-machine:
          files: ["${base-path}/{memory,value,internal/graph,internal/mmap,internal/optional,internal/packed,internal/parallel,internal/samples}/*.go", "!$test"]
          deny:
            - { pkg: github.com/bonnet/bonnet/image$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/container$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/sourcemap$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/code$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/flow$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/unwind$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/process$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/internal/malloc$, desc: it is in a higher layer }
            - { pkg: github.com/bonnet/bonnet/patch$, desc: it is in a higher layer }
        # End of the layers.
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
