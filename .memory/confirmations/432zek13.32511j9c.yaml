# The entry in this file was reread, and it still held.
file: decision/lock-the-stores-folder-not-a-file-in-gits-folder-432zek13.md
by: Gitmemory maintainers
date: 2026-12-29T15:54:27Z
why: The lock is the same. The writer only lists confirmations anew once it has it.
sentences: 0scg 1brf abhs hmw3 mr0j rkz0
anchors:
  - at: src/store/writer.rs#Store.writer
    was: s1.z0d6wypc1c9mbw4s.253.5zd8r8sk33drmwe87qwt2rp8rsz5aj0c
    hash: s1.wr966510hahc5tpt.259.5zd8r8sk33drmwe877wt2rp8rsz5ajqc
    lines: "5fc6ff46b71b79c3"
    from: e53baf4b1b7077e1
