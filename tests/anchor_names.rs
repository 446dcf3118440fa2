//! Naming what an entry is about: names with no path, what a refusal suggests, and what is stored.

use crate::harness::{Repo, Text, text};

fn shop() -> Repo {
    let repo = Repo::new();
    repo.write(
        "src/cart.py",
        "class Cart:\n    def total(self):\n        return 1\n\n    def close(self): pass\n",
    );
    repo.write("src/till.py", "def close():\n    return Cart().total()\n");
    repo.write(
        "lib/edition.rb",
        "class Edition\n  def political?; end\nend\n",
    );
    repo.write("c/fee.h", "int fee(void);\n");
    repo.write("c/fee.c", "int fee(void) { return 1; }\n");
    repo.write(
        "package.json",
        "{\n  \"total\": 1,\n\n  \"engines\": {\"node\": \">=18\"}\n}\n",
    );
    repo.commit("Add the shop");
    repo
}

#[test]
fn a_name_needs_no_path_if_one_thing_has_it() {
    let repo = shop();
    repo.write("new.go", "package a\nfunc Untracked() {}\n");
    for (typed, stored) in [
        ("total", "src/cart.py#Cart.total"),
        ("Cart::close", "src/cart.py#Cart.close"),
        ("political?", "lib/edition.rb#Edition#political?"),
        ("Edition#political?", "lib/edition.rb#Edition#political?"),
        ("fee()", "c/fee.c#fee"),
        ("engines.node", "package.json#engines.node"),
        ("Untracked", "new.go#Untracked"),
    ] {
        let id = repo.inside("c").remember(typed, &["--anchor", typed]);
        assert_eq!(text(&repo.entry(&id)["anchors"][0]["at"]), stored);
        repo.memory(&["why", typed]).has(stored).has(&id);
        assert_eq!(text(&repo.json(&["why", typed])["named"]), stored);
    }
    for command in [
        &["why", "close"][..],
        &["remember", "x", "--anchor", "close"],
    ] {
        repo.error("ambiguous", command)
            .has("src/cart.py#Cart.close, src/till.py#close");
    }
    repo.error("not_found", &["why", "nothing"])
        .has("names no file and no definition");
}

#[test]
fn a_name_may_have_its_package_or_namespace_and_no_other() {
    let repo = shop();
    repo.write(
        "A.php",
        "<?php\nnamespace Web\\Http;\nclass Client { function send() {} }\n",
    );
    repo.write(
        "B.kt",
        "package io.disk\nclass Page {\n  companion object {\n    val SIZE = 1\n  }\n}\n",
    );
    repo.write("c/d.h", "namespace n {\nstruct big { big() {} };\n}\n");
    repo.write("e.rb", "class Bag\n  attr_accessor :size\n  def [](a); end\nend\nclass Old::Bag\n  def [](a); end\nend\n");
    for (typed, stored) in [
        ("\\Web\\Http\\Client::send", "A.php#Client.send"),
        ("io.disk.Page", "B.kt#Page"),
        ("Page.Companion.SIZE", "B.kt#Page.SIZE"),
        ("till.close", "src/till.py#close"),
        ("big", "c/d.h#n.big"),
        ("Bag#[]", "e.rb#Bag#[]"),
        ("Bag#size=", "e.rb#Bag#size"),
    ] {
        repo.try_memory(&["remember", typed, "--anchor", typed])
            .ok()
            .stderr
            .has(&format!("Anchored to {stored}\n"));
    }
    repo.error("not_found", &["why", "Other\\Client::send"]);
    repo.error("not_found", &["why", "Cart.totl"])
        .has("did you mean Cart.total");
    repo.write("my tests/till.py", "def close(): pass\n");
    repo.error("ambiguous", &["why", "close"])
        .has("'my tests/till.py#close'");
}

#[test]
fn why_tells_of_a_symbol_that_is_gone() {
    let repo = shop();
    let id = repo.remember("Claim", &["--anchor", "total", "--commit"]);
    repo.commit_file("src/cart.py", "class Cart: pass\n", "Empty the cart");
    repo.commit_file("package.json", "{}", "Empty the package");
    for typed in ["total", "Cart.total", "src/cart.py#total"] {
        repo.memory(&["why", typed]).has(&id).has("Empty the cart");
    }
    repo.error("not_found", &["why", "src/till.py#total"]);
}

#[test]
fn a_symbol_is_followed_though_history_lacks_the_version_that_was_anchored() {
    let repo = Repo::new();
    repo.write("core.h", "#define VERSION 100\n");
    let id = repo.remember("Claim", &["--anchor", "core.h#VERSION"]);
    repo.commit_file("core.h", "#define VERSION 101\n", "Add");
    repo.write("base.h", "#define VERSION 102\n");
    repo.write("core.h", "#include \"base.h\"\n");
    repo.commit("Move it");
    assert_eq!(repo.verdict(&id), "changed base.h#VERSION");
}

#[test]
fn a_path_comes_before_a_name_even_when_it_was_deleted() {
    let repo = shop();
    repo.commit_file("total", "1\n", "Add a file");
    assert_eq!(
        text(&repo.entry(&repo.remember("Claim", &["--anchor", "total"]))["anchors"][0]["at"]),
        "total"
    );
    repo.git(&["rm", "-q", "total"]);
    repo.commit("Drop the file");
    repo.memory(&["why", "total"]).has("Drop the file");
}

#[test]
fn a_refusal_suggests_what_the_file_has() {
    let repo = shop();
    repo.write(
        "schema.sql",
        "DROP x;\nCREATE TABLE users (\n  id int\n);\n",
    );
    for (code, typed, hint) in [
        (
            "not_found",
            "lib/edition.rb#political",
            "did you mean Edition#political?",
        ),
        (
            "not_found",
            "package.json#engine.node",
            "did you mean engines.node?",
        ),
        (
            "not_found",
            "package.json#engines.python",
            "it has engines.node",
        ),
        (
            "not_found",
            "src/till.py#total",
            "it has close; or name lines instead: src/till.py:2",
        ),
        (
            "not_found",
            "package.json:3",
            "the nearest is package.json:2",
        ),
        (
            "not_found",
            "package.json:40-4",
            "the nearest is package.json:4-5",
        ),
        (
            "invalid",
            "schema.sql#users",
            "name lines instead: schema.sql:2-4",
        ),
        ("invalid", "schema.sql#orders", "within schema.sql:1-4"),
    ] {
        repo.error(code, &["remember", "x", "--anchor", typed])
            .has(hint);
    }
}

#[test]
fn a_line_that_was_edited_in_place_has_changed() {
    let package =
        "{\n  \"react\": \"^17.0.2\",\n  \"react-dom\": \"^17.0.2\",\n  \"node\": \">=18\"\n}\n";
    let repo = Repo::new();
    repo.commit_file("package.json", package, "Add");
    let ids = [2, 4].map(|line| {
        repo.remember(
            &format!("Line {line}"),
            &["--anchor", &format!("package.json:{line}"), "--commit"],
        )
    });
    let edited = package
        .replace("{\n", "{\n  \"name\": \"shop\",\n")
        .replacen("^17.0.2", "~18.3.1", 1)
        .replace(">=18", "20.x");
    repo.write("package.json", &edited);
    for _ in 0..2 {
        assert_eq!(
            ids.each_ref().map(|id| repo.verdict(id)),
            ["changed package.json:3", "changed package.json:5"]
        );
        repo.memory(&["stale", "-p"])
            .has("-  \"node\": \">=18\"")
            .has("+  \"node\": \"20.x\"");
        repo.commit("Upgrade");
    }

    // Its neighbour is much like it, and was there before.
    repo.write(
        "package.json",
        package.replace("  \"react\": \"^17.0.2\",\n", ""),
    );
    assert_eq!(repo.verdict(&ids[0]), "gone");
}

#[test]
fn an_edited_line_is_found_without_history() {
    let repo = Repo::new();
    repo.write("a.json", "{\n  \"node\": \">=18\"\n}\n");
    let id = repo.remember("Claim", &["--anchor", "a.json:2"]);
    repo.write(
        "a.json",
        "{\n  \"name\": \"shop\",\n  \"node\": \">=20\"\n}\n",
    );
    assert_eq!(repo.verdict(&id), "changed a.json:3");
}

/// The first release reads `s1` and `l1`, and calls an anchor with any other fingerprint unknown. A
/// change of any of these values makes stored anchors stale.
#[test]
fn fingerprints_are_pinned_and_new_kinds_have_new_prefixes() {
    let repo = Repo::new();
    let cases = [
        (
            "a.rb#f",
            "def f(a)\n  g('b') { a }\nend\n",
            "d1.4qm5tdkqr1ndah9q.9.vtr427mmjcpr59wdn9byd873xhwk2ba8",
        ),
        (
            "a.php#f",
            "<?php function f($a) { return \"b $a\"; }",
            "d1.95v8r7apeg4t4zbw.13.8qnpaf88amvv8gk5z53tf8sf8hrv23r9",
        ),
        (
            "a.cs#F",
            "class A { int F(int a) => a * 2; }",
            "d1.r635jhhaq0kpwcww.11.dpsg1wtrd4n9rmh4rrt5bqs2snyvf3de",
        ),
        (
            "a.kt#f",
            "fun f(a: Int) = a * 2\n",
            "d1.kc7mwbgrqd66pwwa.11.36rdamkrdah9fffdf7z258e2zqy0qrd9",
        ),
        (
            "a.swift#f",
            "func f(a: Int) -> Int { a * 2 }\n",
            "d1.6rnrq53j8gpzn6kg.14.65r4nmkrdcmrf19wnrr2d8x2say0c3b9",
        ),
        (
            "a.sh#f",
            "f() { echo \"$1\"; }\n",
            "d1.jjskk36s6t9nb4kn.7.fz498xkhydc756d9kyw694r71m88emx0",
        ),
        (
            "script#f",
            "#!/usr/bin/python3\ndef f(): pass\n",
            "d1.fjqfjw1jwbhzq6zx.6.v36zdefp6am8wtn378kjf8hehh7xajq9",
        ),
        (
            "sound.cc#f",
            "int f() { return 1; }\n\n? ]\n",
            "s1.w9gmhtvd03rsn697.9.z4np14811emjqgn5ra36b8ygh5gzrgk9",
        ),
        (
            "misread.cc#f",
            "BEGIN_SPACE\nnamespace n {\nint f() { return 1; }\n}\n",
            "d1.w9gmhtvd03rsn697.9.z4np14811emjqgn5ra36b8ygh5gzrgk9",
        ),
        (
            "macros.cc#f",
            "API INLINE int f() NOTHROW(1) { WARN(a : 1) return 1; }\n",
            "t1.maspzrm82at1vdyf.21.59r1emvy3kg5fgnxhgep28ct9tfybgk9",
        ),
        (
            "a.json#a",
            "{\"a\": [1, \"b\", {\"c\": null}]}",
            "k1.zq49a8yxgwfgc2pj.9.0nprw6cxmb9n6e910ddhgfckayabw8ff",
        ),
        (
            "a.yml#a",
            "a: [1, b, {c: ~}]",
            "k1.zq49a8yxgwfgc2pj.9.0nprw6cxmb9n6e910ddhgfckayabw8ff",
        ),
        (
            "a.toml#a",
            "a = [1, 'b', {c = true}]",
            "k1.r2hqrzxcq5v1z40a.9.0nprwdcxabm86y9h02qhceakayabdsfy",
        ),
        (
            "a.ini#a",
            "[a]\nb = c, d\n",
            "k1.agqzdzda2m7gw6nz.4.nfxrwdcz458867an0ybq4p2m6y4bgsfp",
        ),
        (
            "a.md#a",
            "# A\n\nSome `b`, and [c](d).\n",
            "m1.xd1xg4bz9s6pwp78.6.8p2j508ypt7fmd0xxdrzmddv7gaspje3",
        ),
    ];
    let mut stored = Vec::new();
    for (anchor, content, _) in cases {
        repo.write(anchor.split('#').next().unwrap(), content);
        let file = repo.read(&repo.path_of(&repo.remember(anchor, &["--anchor", anchor])));
        let hash = file
            .lines()
            .find_map(|line| line.trim().strip_prefix("hash: "));
        stored.push(hash.unwrap().to_owned());
    }
    assert_eq!(stored, cases.map(|(_, _, hash)| hash));
}
