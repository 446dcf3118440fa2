//! Symbol anchors in each language, through the things that happen to code.

use crate::harness::{Repo, Text, text};

struct Sample {
    file: &'static str,
    symbol: &'static str,
    code: &'static str,
    /// The same after a formatter and a documentation pass.
    reformatted: &'static str,
}

/// Each holds `10`, a string with two spaces, and `(a + b) * `.
const SAMPLES: [Sample; 9] = [
    Sample {
        file: "a.rs",
        symbol: "Store.append",
        code: "impl<T> Store<T> {\n    #[inline]\n    fn append(&self, a: u8, b: u8) -> u8 {\n        log(\"two  spaces\", |x| x + 1);\n        match a { 0 => return 1, _ => (a + b) * 10 }\n    }\n}\n",
        reformatted: "impl<T> Store<T>\n{\n\t/// Adds.\n\t#[inline]\n\tfn append(\n&self,\na: u8,\nb: u8,\n) -> u8 {\n// Why.\nlog(\"two  spaces\", |x| {\nx + 1\n});\nmatch a {\n0 => {\nreturn 1;\n}\n_ => {\n(a + b) * 10\n},\n}\n}\n}\n",
    },
    Sample {
        file: "a.py",
        symbol: "Store.append",
        code: "class Store:\n    @cached\n    def append(self, a, b):\n        log(u'two  spaces', 'it\\'s')\n        if a:\n            return a, b\n        return (a + b) * 10\n",
        reformatted: "class Store:\n  @cached\n  def append(\n    self,\n    a,\n    b,\n  ):\n    \"\"\"Adds.\"\"\"\n    log(\"two  \"\n      \"spaces\", \"it's\")  # Why.\n\n    if (a):\n      return (a, b)\n    return (\n      (a + b) * 10\n    )\n",
    },
    Sample {
        file: "a.js",
        symbol: "Store.append",
        code: "class Store {\n  append(a, b) {\n    log('two  spaces', x => x, {'key': 1.50}, new Date)\n    return (a + b) * 10\n  }\n}\n",
        reformatted: "class Store {\n/** Adds. */\nappend(a, b,) {\nlog(\"two  spaces\", (x) => x, { key: 1.5, }, new Date()); // Why.\nreturn (\n(a + b) * 10\n);\n}\n}\n",
    },
    Sample {
        file: "a.ts",
        symbol: "append",
        code: "export const append = (a: 1 | 2, b: {x: number, y: number}): number => {\n  log('two  spaces')\n  return (a + b) * 10\n}\n",
        reformatted: "// Adds.\nexport const append = (\na:\n| 1\n| 2,\nb: { x: number; y: number; },\n): number => {\nlog(\"two  spaces\");\nreturn (a + b) * 10;\n};\n",
    },
    Sample {
        file: "a.tsx",
        symbol: "Append",
        code: "function Append({a, b}: Props) {\n  return <p title='two  spaces'>The sum is {(a + b) * 10}</p>\n}\n",
        reformatted: "function Append({ a, b }: Props) {\nreturn (\n<p title=\"two  spaces\">\n{/* Why. */}\nThe sum\nis{\" \"}\n{(a + b) * 10}\n</p>\n);\n}\n",
    },
    Sample {
        file: "a.go",
        symbol: "Store.Append",
        code: "package a\nfunc (s *Store[T]) Append(a, b int) int { log(\"two  spaces\", a); return (a + b) * 10 }\n",
        reformatted: "package a\n\n// Adds.\nfunc (s *Store[T]) Append(\n\ta, b int,\n) int {\n\tlog(\n\t\t\"two  spaces\", a, // Why.\n\t)\n\treturn (a + b) * 10\n}\n",
    },
    Sample {
        file: "A.java",
        symbol: "Store.append",
        code: "class Store {\n  @Override int append(int a, int b) { log(\"two  spaces\", new int[] {a, b}); return (a + b) * 10; }\n}\n",
        reformatted: "class Store\n{\n/** Adds. */\n@Override\nint append(int a,\nint b)\n{\nlog(\"two  spaces\", new int[] {a, b,}); // Why.\nreturn ((a + b) * 10);\n}\n}\n",
    },
    Sample {
        file: "a.c",
        symbol: "append",
        code: "static int *append(int a, int b);\nstatic int *append(int a, int b) { log(\"two  spaces\", a, b); return (a + b) * 10; }\n",
        reformatted: "/* Adds. */\nstatic int*\nappend(int a, int b)\n{\nlog(\"two  \"\n\"spaces\", a, b); // Why.\nreturn ((a + b) * 10);\n}\n",
    },
    Sample {
        file: "a.cpp",
        symbol: "db.Store.append",
        code: "namespace db {\ntemplate <class T> int &Store<T>::append(T a, T b) const { log(\"two  spaces\"); return (a + b) * 10; }\n}\n",
        reformatted: "namespace db\n{\n/// Adds.\ntemplate<class T>\nint& Store<T>::append(T a,\nT b) const\n{\nlog(\"two  spaces\"); // Why.\nreturn (a + b) * 10;\n}\n}\n",
    },
];

#[test]
fn each_language_tells_refactors_from_changes() {
    for Sample {
        file,
        symbol,
        code,
        reformatted,
    } in SAMPLES
    {
        let (repo, path, other) = (
            Repo::new(),
            format!("old/{file}"),
            format!("new/other_{file}"),
        );
        repo.commit_file(&path, code, "Add");
        let id = repo.remember(
            "Claim",
            &[
                "--anchor",
                &format!("{path}#{}", symbol.rsplit('.').next().unwrap()),
                "--commit",
            ],
        );
        let expect = |what: &str, verdict: &str| {
            // Before the change is committed, and after.
            for _ in 0..2 {
                assert_eq!(repo.verdict(&id), verdict, "{file}: {what}");
                repo.commit(what);
            }
            repo.git(&["reset", "-q", "--hard", "HEAD~2"]);
        };
        let rewrite = |what: &str, new: &str, verdict: &str| {
            repo.write(&path, new);
            expect(what, verdict);
        };
        rewrite("reformat and comment", reformatted, "fresh");
        rewrite(
            "shift and CRLF",
            &format!("\n\n{code}").replace('\n', "\r\n"),
            "fresh",
        );
        rewrite("edit", &code.replace("10", "11"), "changed");
        rewrite(
            "edit a string",
            &code.replace("two  spaces", "two spaces"),
            "changed",
        );
        rewrite(
            "regroup",
            &code.replace("(a + b) * ", "a + b * "),
            "changed",
        );
        let renamed = |text: &str| text.replace("ppend", "dd");
        rewrite(
            "rename it",
            &renamed(code),
            &format!("changed {path}#{}", renamed(symbol)),
        );
        rewrite("delete it", "", "gone");
        repo.write(&other, reformatted);
        rewrite("move it", "", &format!("moved {other}#{symbol}"));
        repo.write(&other, code.replace("10", "11"));
        rewrite("move and edit it", "", &format!("changed {other}#{symbol}"));
        repo.git(&["mv", "old", "new"]);
        expect("rename the file", &format!("moved new/{file}#{symbol}"));
    }
}

#[test]
fn what_is_not_layout_counts() {
    let repo = Repo::new();
    let cases = [
        (
            "a.py#f",
            "def f(a):\n    if a:\n        g()\n    h()\n",
            "    h()",
            "        h()",
        ),
        ("a.py#f", "def f(a):\n    return (a,)\n", "a,", "a"),
        ("a.py#f", "def f(a):\n    return a[1,]\n", "1,", "1"),
        ("a.py#f", "def f(a):\n    return f'{a:>10}'\n", ">10", ">12"),
        ("a.py#f", "def f(a):\n    return f'{a}'\n", "f'", "'"),
        ("a.py#f", "def f(a):\n    return b'\\n'\n", "b'", "br'"),
        ("a.py#f", "@cached\ndef f(a): pass\n", "@cached\n", ""),
        ("a.py#LIMIT", "LIMIT = 10\n", "10", "10.0"),
        (
            "a.rs#f",
            "#[test]\n// Why.\nfn f() { g() }\n",
            "#[test]",
            "",
        ),
        ("a.rs#f", "fn f() { g() }\n", "g()", "g();"),
        ("a.rs#f", "fn f() { m!(a, -b); }\n", "a,", "a"),
        (
            "a.js#f",
            "function f() { return g }\n",
            "return g",
            "return\ng",
        ),
        ("a.js#f", "function f() { for (;a;) {} }\n", ";a;", "a;;"),
        ("a.ts#A.f", "class A { @log() f() {} }\n", "@log() ", ""),
        (
            "a.go#B",
            "package a\nconst (\n\tA = iota\n\tB\n)\n",
            "\tB",
            "\tNew\n\tB",
        ),
        (
            "a.c#MAX",
            "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n",
            ">",
            "<",
        ),
    ];
    for (number, (anchor, code, old, new)) in cases.into_iter().enumerate() {
        let file = anchor.split('#').next().unwrap();
        repo.write(file, code);
        let id = repo.remember(&format!("Claim {number}"), &["--anchor", anchor]);
        repo.replace(file, old, new);
        assert_eq!(repo.verdict(&id), "changed", "{code}");
    }
}

#[test]
fn overloads_traits_and_nested_definitions_have_names() {
    let repo = Repo::new();
    repo.write(
        "a.rs",
        "impl Display for A { fn fmt() { one() } }\nimpl fmt::Debug for A { fn fmt() { fn inner() {} } }\n",
    );
    repo.error("ambiguous", &["remember", "x", "--anchor", "a.rs#A::fmt"])
        .has("A.Display.fmt, A.Debug.fmt");
    repo.error("not_found", &["remember", "x", "--anchor", "a.rs#iner"])
        .has("A.Debug.fmt.inner");
    assert_eq!(
        text(
            &repo.entry(&repo.remember("Nested", &["--anchor", "a.rs#inner"]))["anchors"][0]["at"]
        ),
        "a.rs#A.Debug.fmt.inner"
    );
    repo.write("a.rb", "def f; end\n");
    repo.error("invalid", &["remember", "x", "--anchor", "a.rb#f"])
        .has("Rust, Python, JavaScript, TypeScript, Go, Java, C and C++")
        .has("name lines instead");

    repo.write("A.java", "class A {\n int f(int a) { return 1; }\n}\n");
    let first = repo.remember("Before there were overloads", &["--anchor", "A.java#f"]);
    repo.replace(
        "A.java",
        "class A {",
        "class A {\n int f(long a) { return 2; }",
    );
    let all = repo.remember("All overloads", &["--anchor", "A.java#f"]);
    repo.replace("A.java", "return 2", "return 3");
    assert_eq!(
        [repo.verdict(&first), repo.verdict(&all)],
        ["fresh", "changed"]
    );
}

#[test]
fn a_syntax_error_is_never_taken_for_a_deletion() {
    let repo = Repo::new();
    let code = "def first():\n    return 1\n\ndef second(a):\n    return a\n";
    repo.write("a.py", code);
    let ids =
        ["first", "second"].map(|name| repo.remember(name, &["--anchor", &format!("a.py#{name}")]));
    repo.write("a.py", code.replace("def second(a):", "def second(a:\n[["));
    assert_eq!(ids.map(|id| repo.verdict(&id)), ["fresh", "unknown"]);
}
