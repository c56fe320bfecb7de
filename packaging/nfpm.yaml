# The Debian package. scripts/release runs nfpm in the folder where it has laid the files out.
name: bonnet
version: ${VERSION}
arch: ${GOARCH}
section: devel
priority: optional
maintainer: ${MAINTAINER}
description: |
  inspector of Swift and Haskell programs, as shipped
  bonnet shows what a program declares, how its types lie in memory, what its
  code costs, where its bytes went, and what keeps its heap alive. It reads
  optimised and stripped ELF and Mach-O files, Linux processes and core files,
  and needs no debugger or compiler.
contents:
  - { src: usr, dst: /usr, type: tree }
