# The entry in this file was reread, and it still held.
file: convention/every-write-of-an-entry-goes-through-the-stores-writer-wmdkwegn.md
by: Gitmemory maintainers
date: 2026-12-31T20:04:43Z
why: "It only gained two refusals about the brain. A draft is no entry, and accepting one goes through it."
sentences: fsmt kc5d r7p6
anchors:
  - at: src/project/write.rs#Project.write
    was: s1.fy40y7ggefnkg75y.141.wgdet98f997tnw1780a95s6k5hn58vzx
    hash: s1.61zqgt114p8eecyx.180.wggtn98f99fwnwh7b0a95s6k5hn58vzx
    lines: "5a8caed65bffe396"
    from: caa2222ac337af35
