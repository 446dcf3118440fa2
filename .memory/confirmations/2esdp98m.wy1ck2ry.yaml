# The entry in this file was reread, and it still held.
file: decision/answer-from-the-cache-while-a-large-stores-files-are-2esdp98m.md
by: Gitmemory maintainers
date: 2026-12-31T17:36:33Z
why: "The second index also gets the documents; nothing is printed any earlier."
sentences: 0nce 1brf f8n6 rrjp v5fn
anchors:
  - at: src/project/mod.rs#Project.without_waiting
    was: s1.kpzdcb3e46a3w2dr.228.1184hn8m3v8jn9hbh82dyr7xf5f5sphx
    hash: s1.k9wsxkqyvw2nck33.236.1184hn8k3vsjn9hbh82dyr7xf5fdsphx
    lines: b70efa9642ff6377
    from: "221f24fcddad3ec8"
