# The entry in this file was reread, and it still held.
file: decision/lock-the-stores-folder-not-a-file-in-gits-folder-432zek13.md
by: Gitmemory maintainers
date: 2026-12-31T19:51:29Z
why: The lock is the same. The refusal of another tool's layout only moved into a function.
sentences: 0scg 1brf abhs hmw3 mr0j rkz0
follows: confirmations/432zek13.32511j9c.yaml
anchors:
  - at: src/store/writer.rs#Store.writer
    was: s1.z0d6wypc1c9mbw4s.253.5zd8r8sk33drmwe87qwt2rp8rsz5aj0c
    hash: s1.b8mg7rfzxp2eg6qp.217.5zd4r8sf303rmwe877wv2rp8rsz5ajqc
    lines: "62efa018c6d6e285"
    from: "5fc6ff46b71b79c3"
