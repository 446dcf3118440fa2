//! Small edits that a fingerprint could easily get wrong, in code, config files and Markdown.

use crate::harness::{Repo, Text, text};

/// Each case is an anchor, its file, and an edit as the old text and the new.
fn expect(verdict: &str, cases: &[[&str; 4]]) {
    let repo = Repo::new();
    let mut wrong = Vec::new();
    for (number, &[anchor, content, old, new]) in cases.iter().enumerate() {
        let file = anchor.split('#').next().unwrap();
        repo.write(file, content);
        let id = repo.remember(&format!("Claim {number}"), &["--anchor", anchor]);
        repo.replace(file, old, new);
        let found = repo.verdict(&id);
        if found != verdict {
            wrong.push(format!("{anchor} in {content:?} with {new:?}: {found}"));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_order_of_definitions_counts_where_only_one_takes_effect() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.py#X", "X = 1\nX = 2\n", "1\nX = 2", "2\nX = 1"],
        ["a.py#X", "if a:\n  X = 1\nelse:\n  X = 2\n", "1\nelse:\n  X = 2", "2\nelse:\n  X = 1"],
        ["a.rb#f", "def f; 1; end\ndef f; 2; end\n", "1; end\ndef f; 2", "2; end\ndef f; 1"],
        ["a.sh#X", "X=1\nX=2\n", "1\nX=2", "2\nX=1"],
        ["a.h#N", "#if A\n#define N 1\n#else\n#define N 2\n#endif\n", "1\n#else\n#define N 2", "2\n#else\n#define N 1"],
        ["a.cs#N", "class A {\n#if A\nint N = 1;\n#else\nint N = 2;\n#endif\n}\n", "1;\n#else\nint N = 2", "2;\n#else\nint N = 1"],
        // A branch replaces what stands above its whole statement.
        ["a.sh#X", "X=1\nend\n", "end", "case $a in b) X=2;; esac"],
        ["a.py#X", "X = 1\nend\n", "end", "try:\n  a()\nexcept E:\n  X = 2"],
    ]);
}

#[test]
fn space_counts_where_it_is_part_of_a_string() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.sh#f", "f() { rm \"$a $b\"; }\n", "$a $b", "$a$b"],
        ["a.sh#f", "f() { rm \"$a\"; }\n", "$a", " $a"],
        ["a.sh#f", "f() {\ncat <<E\na:\n  b: 1\nE\n}\n", "  b", "b"],
        ["a.sh#f", "f() {\ncat <<E\na\nE\n}\n", "\na", "\n  a"],
        ["a.rb#f", "def f\n  <<-E\na\n  E\nend\n", "\na", "\n  a"],
        ["a.kt#f", "fun f() = \"\"\"\na\n\"\"\"\n", "\na", "\n  a"],
        ["a.cs#F", "class A { string F() => $@\"\na\n\"; }", "\na", "\n  a"],
        ["a.cs#F", "class A { string F() => \"\"\"\n  a\n  \"\"\"; }", "a\n  ", "a\n"],
        ["a.swift#f", "func f() { g(\"\"\"\n  a\n  \"\"\") }", "a\n  ", "a\n"],
        ["a.php#f", "<?php function f() { return <<<E\n  a\n  E;\n}", "a\n  ", "a\n"],
    ]);
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.sh#f", "f() {\ncat <<-E\n\ta\nE\n}\n", "\ta\n", "\t\ta\n\t"],
        ["a.rb#f", "def f\n  <<-E\na\nE\nend\n", "\nE", "\n  E"],
        ["a.kt#f", "fun f() = \"\"\"\na\n\"\"\".trimIndent()\n", "\na\n", "\n  a\n "],
        ["a.kt#f", "fun f() = \"a ${b+c}\"\n", "b+c", "b + c"],
        ["a.cs#F", "class A { string F() => \"\"\"\na\n\"\"\"; }", "\na\n", "\n  a\n  "],
        ["a.swift#f", "func f() { g(\"\"\"\na\n\"\"\") }", "\na\n", "\n  a\n  "],
        ["a.php#f", "<?php function f() { return <<<E\na\nE;\n}", "\na\n", "\n  a\n  "],
    ]);
}

#[test]
fn signs_and_line_ends_count_where_they_have_a_meaning() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.cs#F", "class A { void F(int[,] a) {} }", "[,]", "[]"],
        ["a.cs#F", "class A { Type F() => typeof(D<,>); }", "<,>", "<>"],
        ["a.cs#F", "class A { int F() => (a?.b).c; }", "(a?.b)", "a?.b"],
        ["a.swift#f", "func f() -> Int { (a?.b).c }", "(a?.b)", "a?.b"],
        ["a.rb#f", "def f\n  raise a\nend\n", "raise a", "raise\n  a"],
        ["a.rb#f", "def f\n  Foo()\nend\n", "Foo()", "Foo"],
        ["a.kt#f", "fun f() { return a }\n", "return a", "return\n  a"],
        ["a.kt#f", "fun f() { g { a } }\n", "g {", "g; {"],
        ["a.sh#f", "f() { echo \"\\'\"; }\n", "\\'", "'"],
        ["a.php#f", "<?php function f() { return \"\\'\"; }", "\\'", "'"],
    ]);
}

#[test]
fn a_string_is_the_same_in_quotes_that_give_it_the_same_value() {
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.php#f", r"<?php function f() { g('Http\Client'); }", r"'Http\Client'", r#""Http\Client""#],
        ["a.php#f", "<?php function f() { g('$a'); }", "'$a'", r#""\$a""#],
        ["a.php#f", "<?php function f() { g(<<< E\na\nE\n); }", "<<< ", "<<<"],
        ["a.sh#f", r"f() { grep '\.\n$a'; }", r"'\.\n$a'", r#""\.\n\$a""#],
        ["a.rb#f", "def f\n  <<-E\na\n b\nE\nend\n", "-E\na\n b\n", "~E\n    a\n     b\n  "],
    ]);
    #[rustfmt::skip]
    expect("changed", &[
        ["a.php#f", r"<?php function f() { g('a\n'); }", r"'a\n'", r#""a\n""#],
        ["a.php#f", r"<?php function f() { g('a\0'); }", r"'a\0'", r#""a\0""#],
        ["a.php#f", r#"<?php function f() { g("\$a"); }"#, r"\$", "$"],
        ["a.php#f", r#"<?php function f() { g("\\n"); }"#, r"\\", r"\"],
        ["a.sh#f", r#"f() { echo "\$a"; }"#, r"\$", "$"],
        ["a.sh#f", r#"f() { echo "\`a\`"; }"#, r"\`a\`", "`a`"],
        ["a.sh#f", r"f() { echo '\\'; }", r"'\\'", r#""\\""#],
        ["a.rb#f", "def f\n  <<-E\n  a\n  E\nend\n", "-E", "~E"],
    ]);
}

#[test]
fn a_name_has_its_declarations_keywords_and_not_its_neighbours() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.sh#X", "declare -r X=1\n", "-r", "-x"],
        ["a.sh#X", "export X=1 Y=2\n", "export", "readonly"],
        ["a.rb#a", "attr_reader :a, :b\n", "reader", "accessor"],
        ["a.rb#a", "alias_method :a, :b\n", ":b", ":c"],
    ]);
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.sh#X", "export X=1 Y=2\n", "Y=2", "Y=3"],
        ["a.rb#a", "attr_reader :a\n", ":a", ":z, :a, :b"],
        ["a.cs#X", "class A { int X = 1, Y = 2; }", ", Y = 2", ""],
        ["a.php#X", "<?php const X = 1, Y = 2;", "Y = 2", "Y = 3"],
    ]);
}

#[test]
fn each_config_format_is_read_by_its_own_rules() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.properties#a", "a=Order # 1\n", "1", "2"],
        ["a.properties#a", "a=red,\\\n  #fff\n", "fff", "000"],
        ["a.properties#a", "a=\"x\"\n", "\"x\"", "x"],
        ["a.properties#a", "a 1\n", "1", "2"],
        ["a.properties#a", "a:http://x?y=1\n", "1", "2"],
        ["a.ini#a", "a = ,\n", ",", ""],
        ["a.ini#a", "a = \" \"\n", "\" \"", "\"\""],
        ["a.ini#a", "a = x,,y\n", ",,", ","],
        ["a.yml#a", "a: .inf\n", ".inf", "'.inf'"],
        ["a.yml#a", "a: !!binary abcd\n", "!!binary ", ""],
    ]);
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.properties#a", "a=x\\\\\n  b=1\n", "1", "2"],
        ["a.properties#a", "a=x,y\n", "a=x,y", "! Why.\n a : x,\\\n    y"],
        ["a.ini#s.a", "[s]\na = 1\n", "[s]", "[s] ;Why."],
        ["a.ini#a", "a = C:\\\nb = 1\n", "1", "2"],
        ["a.yml#spec", "kind: A\nmetadata: {name: b}\nspec: {spec: 2}\n", "kind", "other: 1\n---\nkind"],
    ]);
}

#[test]
fn a_key_is_not_taken_for_that_of_a_new_object() {
    let web = "kind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n";
    let both = format!("{}---\n{}", web.replace('2', "5"), web.replace("web", "db"));
    expect("changed", &[["a.yml#spec.replicas", web, web, &both]]);
    expect(
        "moved a.yml#[name=Build].run",
        &[[
            "a.yml#run",
            "- id: b\n  run: make\n",
            "id",
            "name: Build\n  id",
        ]],
    );
}

#[test]
fn a_section_counts_by_what_its_reader_sees() {
    #[rustfmt::skip]
    expect("changed", &[
        ["a.md#a", "# A\n|who|reads|writes|\n|-|-|-|\n|guest|x| |\n", "|x| |", "| |x|"],
        ["a.md#a", "# A\nUse `<!--` never with `-->`.\n", "never", "always"],
        ["a.md#a", "# A\n- b\n- c\n", "- c", "  - c"],
    ]);
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.md#a", "# A\nSee https://example.com\n", "https://example.com", "<https://example.com>"],
        ["a.md#a", "# A\nText.\n", "Text.", "<!--\nWhy.\n\nSo.\n-->\nText. <!-- Why. -->"],
        ["a.md#1.1.10", "# Log\n## 1.1.10\nText.\n", "## ", "## 1.11.0\n## "],
        ["a.md#C", "# All\n## C\nText.\n", "## ", "## C++\n## C#\n## "],
    ]);

    let repo = Repo::new();
    repo.write(
        "a.md",
        "# C\n# C++\n# C#\n# 1.1.10\n# [2.0.0] - 2024-05-01\n## Added\n",
    );
    for (typed, stored) in [
        ("C++", "c-plus-plus"),
        ("C#", "c-sharp"),
        ("1110", "1-1-10"),
        ("2.0.0 > Added", "added"),
        ("v2.0.0", "2-0-0-2024-05-01"),
    ] {
        let id = repo.remember(typed, &["--anchor", &format!("a.md#{typed}")]);
        assert_eq!(
            text(&repo.entry(&id)["anchors"][0]["at"]),
            format!("a.md#{stored}")
        );
    }
    repo.error("not_found", &["remember", "x", "--anchor", "a.md#1.11.0"]);
}

#[test]
fn what_has_shifted_to_another_name_is_still_followed_through_an_edit() {
    for (anchor, content, above, place) in [
        (
            "a.md#fixed",
            "# 1\n## Fixed\nold\n",
            "# 2\n## Fixed\nAll.\n",
            "a.md#1.fixed",
        ),
        (
            "a.md#note",
            "# Note\nold\n",
            "# Note\nAnother.\n",
            "a.md#note-1",
        ),
        ("a.yml#a", "a: old\n", "b: 1\n---\n", "a.yml#[1].a"),
        (
            "a.yml#[0].run",
            "- run: old\n",
            "- with: b\n",
            "a.yml#[1].run",
        ),
    ] {
        let (repo, file) = (Repo::new(), anchor.split('#').next().unwrap());
        repo.commit_file(file, content, "Add");
        let id = repo.remember("Claim", &["--anchor", anchor, "--commit"]);
        repo.commit_file(file, &format!("{above}{content}"), "Add more above");
        assert_eq!(repo.verdict(&id), format!("moved {place}"));
        repo.replace(file, "old", "new");
        repo.verdict(&id).has("changed");
    }
}

/// The scanners of two grammars would abort the process.
#[test]
fn code_that_overflows_a_grammar_leaves_its_neighbours_fresh() {
    let word = "A".repeat(300);
    let heredoc = format!("B = <<{word}\nb\n{word}\n");
    let quoted = format!("B = <<'{word}'\n");
    let nested = format!("val b = {}1{}\n", "\"${".repeat(600), "}\"".repeat(600));
    #[rustfmt::skip]
    expect("fresh", &[
        ["a.rb#f", "def f; end\nmore\n", "more\n", &heredoc],
        ["a.rb#f", "def f; end\nmore\n", "more\n", &quoted],
        ["a.kt#f", "fun f() = 1\nmore\n", "more\n", &nested],
    ]);
}
