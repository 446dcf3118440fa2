# The entry in this file was reread, and it still held.
file: decision/name-no-stage-in-pre-commits-config-that-its-versions-wf1ft8d8.md
by: Gitmemory maintainers
date: 2027-01-01T00:38:12Z
why: Only the handling of an empty list of repos changed.
sentences: 1brf 3j72 50mt rckv rmdt
anchors:
  - at: src/ops/setup/hooks/pre_commit.rs#add
    was: s1.7qthqsegprgkrcdx.109.h0rcsccwc5jzk9yegygv5ms9dg80e81z
    hash: s1.w0jhvq9qts4yyzfb.113.h0rcsccwc51zk9yegygv5ms94g80e81z
    lines: "29c19297c9628d3d"
    from: d3695c697fe2fe8d
