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
const SAMPLES: [Sample; 15] = [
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
    Sample {
        file: "A.cs",
        symbol: "Store.Append",
        code: "namespace Db {\n  partial class Store {\n    [Pure] int Append(int a, int b) { if (a > b) Log(\"two  spaces\", new[] {a, b}); return (a + b) * 10; }\n  }\n}\n",
        reformatted: "namespace Db;\npartial class Store\n{\n#region Adding\n/// Adds.\n[Pure]\nint Append(int a,\nint b)\n{\n#pragma warning disable\nif (a > b)\n{\nLog(\"two  spaces\", new[] {a, b,}); // Why.\n}\nreturn ((a + b) * 10);\n}\n#endregion\n}\n",
    },
    Sample {
        file: "a.kt",
        symbol: "Store.append",
        code: "@Pure fun <T> Store<T>.append(a: Int, b: Int): Int { if (a > b) log(\"two  spaces\", a); return (a + b) * 10 }\n",
        reformatted: "/** Adds. */\n@Pure\nfun <T> Store<T>.append(\n  a: Int,\n  b: Int,\n): Int {\n  if (a > b) {\n    log(\n      \"two  spaces\",\n      a, // Why.\n    )\n  }\n  return ((a + b) * 10)\n}\n",
    },
    Sample {
        file: "a.swift",
        symbol: "Store.append",
        code: "extension Store {\n  @inlinable func append(_ a: Int, to b: Int) -> Int { if (a > b) { log(\"two  spaces\", [a, b]) }; return (a + b) * 10 }\n}\n",
        reformatted: "extension Store\n{\n/// Adds.\n@inlinable\nfunc append(\n_ a: Int,\nto b: Int\n) -> Int {\nif a > b {\nlog(\"two  spaces\", [\na,\nb,\n]) /* Why. */\n}\nreturn (a + b) * 10\n}\n}\n",
    },
    Sample {
        file: "a.rb",
        symbol: "Store#append?",
        code: "class Store\n  def append? a, b\n    each { |x| log 'two  spaces', 'it\\'s' }\n    if (a) then stop end\n    go(<<~TEXT)\n      one\n    TEXT\n    (a + b) * 10\n  end\nend\n",
        reformatted: "class Store\n# Adds.\ndef append?(a, b)\neach do |x|\nlog(\n\"two  spaces\",\n\"it's\", # Why.\n)\nend\nif a\nstop\nend\ngo(<<~TEXT)\n one\nTEXT\n(a + b) * 10\nend\nend\n",
    },
    Sample {
        file: "a.php",
        symbol: "Store.append",
        code: "<?php\nnamespace Db;\nclass Store {\n  #[Pure] static function append($a, $b) { if ($a) log('two  spaces', new Date); return (a + b) * 10; }\n}\n",
        reformatted: "<?php\n\nnamespace Db;\n\nclass Store\n{\n/** Adds. */\n#[Pure]\nstatic function append(\n$a,\n$b,\n) {\nif ($a) {\nlog(\"two  spaces\", new Date()); # Why.\n}\nreturn ((a + b) * 10);\n}\n}\n",
    },
    Sample {
        file: "a.sh",
        symbol: "append",
        code: "function append { if [ -n \"$1\" ]; then log 'two  spaces' `date`; fi; echo $(( (a + b) * 10 )) >&2; }\n",
        reformatted: "# Adds.\nappend() {\n\tif [ -n \"$1\" ]\n\tthen\n\t\tlog \"two  spaces\" \\\n\t\t\t$(date) # Why.\n\tfi\n\techo $(((a + b) * 10)) >& 2\n}\n",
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
                &format!("{path}#{}", symbol.rsplit(['.', '#']).next().unwrap()),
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
        for junk in [
            "? ] (",
            "}",
            "if (a) {",
            "<<<<<<< ours\n=======\n>>>>>>> theirs",
        ] {
            let tag = if file.ends_with("php") { "<?php" } else { "" };
            let around = |code: &str| format!("{tag}\n{junk}\n\n{}\n{junk}\n", &code[tag.len()..]);
            rewrite(junk, &around(code), "fresh");
            rewrite(junk, &around(&code.replace("10", "11")), "changed");
        }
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
        ("a.rb#f", "def f(a)\n  super()\nend\n", "super()", "super"),
        ("a.rb#f", "def f\n  g { a }\nend\n", "{ a }", "a"),
        ("a.rb#f", "def f\n  '\\n'\nend\n", "'\\n'", "\"\\n\""),
        ("a.rb#f", "def f\n  a, = b\nend\n", "a,", "a"),
        ("a.rb#f", "private def f; end\n", "private ", ""),
        ("a.rb#SQL", "SQL = <<~A\n  one\nA\n", "one", "two"),
        (
            "a.php#f",
            "<?php function f($a) { return '$a'; }",
            "'$a'",
            "\"$a\"",
        ),
        (
            "a.php#f",
            "<?php function f() { if (a()) { b(); } c(); }",
            "} c();",
            "c(); }",
        ),
        (
            "a.cs#F",
            "class A { void F() {\n#if A\nB();\n#else\nC();\n#endif\n} }",
            "C()",
            "D()",
        ),
        (
            "a.cs#F",
            "class A { void F() {\n#if A\nB();\n#endif\n} }",
            "#if A",
            "#if B",
        ),
        (
            "a.kt#size",
            "class A {\n  val size: Int\n    get() = 1\n}\n",
            "1",
            "2",
        ),
        (
            "a.swift#size",
            "struct A { var size: Int { 1 } }\n",
            "1",
            "2",
        ),
        ("a.sh#f", "f() { rm \"$a\"; }\n", "\"$a\"", "$a"),
        ("a.sh#f", "f() { a b; }\n", "a b", "a\nb"),
        ("a.sh#f", "f() { a; }\n", "a;", "a &"),
        ("a.sh#f", "f() {\ncat <<A\none\nA\n}\n", "one", "two"),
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
    repo.write("a.lua", "-- The f.\nfunction f()\n  return 1\nend\n");
    repo.error("invalid", &["remember", "x", "--anchor", "a.lua#f"])
        .has("Rust, Python, JavaScript, TypeScript, Go, Java, C, C++, C#, Kotlin, Swift, Ruby, PHP and shell")
        .has("name lines instead: a.lua:2-4");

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
fn each_language_takes_the_names_that_its_users_write() {
    let repo = Repo::new();
    repo.write("a.rb", "module Shop\n  class Cart\n    LIMIT = 1\n    attr_reader :owner\n    scope :open, -> { all }\n    def self.call; end\n    def call; end\n    def empty?; end\n    def /(n); end\n    class << self\n      def build; end\n    end\n  end\nend\n");
    repo.write("a.php", "<?php\nnamespace Shop;\ndefine('TAX', 1);\nclass Cart {\n  const LIMIT = 1;\n  private array $items = [];\n  function __construct(private int $id) {}\n  static function make() {}\n}\n");
    repo.write("a.cs", "namespace Shop;\npartial class Cart<T> {\n  public int Count { get; }\n  const int A = 1, Limit = 2;\n  public static Cart operator /(Cart a, int b) => a;\n#if OLD\n  void Old() {}\n#else\n  void New() {}\n#endif\n}\n");
    repo.write("a.kt", "fun List<Int>.second() = this[1]\nclass Cart(val owner: String) {\n  val size get() = 1\n  companion object {\n    fun make() = 1\n  }\n}\n");
    repo.write("a.swift", "extension Cart {\n  var size: Int { 1 }\n  init(a: Int) {}\n  func add(_ a: Int, to b: Int) {}\n}\nenum State { case open, paid }\n");
    repo.write(
        "bin/deploy",
        "#!/usr/bin/env bash\nreadonly RETRIES=3\nlib::run-all() { :; }\n",
    );
    for (typed, stored) in [
        ("a.rb#empty?", "a.rb#Shop.Cart#empty?"),
        ("a.rb#Shop::Cart#call", "a.rb#Shop.Cart#call"),
        ("a.rb#Cart.call", "a.rb#Shop.Cart.call"),
        ("a.rb#build", "a.rb#Shop.Cart.build"),
        ("a.rb#Cart::LIMIT", "a.rb#Shop.Cart.LIMIT"),
        ("a.rb#owner", "a.rb#Shop.Cart#owner"),
        ("a.rb#open", "a.rb#Shop.Cart.open"),
        ("a.rb#/", "a.rb#Shop.Cart#%2F"),
        ("a.php#Shop\\Cart::make()", "a.php#Cart.make"),
        ("a.php#items", "a.php#Cart.$items"),
        ("a.php#Cart::$id", "a.php#Cart.__construct.$id"),
        ("a.php#LIMIT", "a.php#Cart.LIMIT"),
        ("a.php#TAX", "a.php#TAX"),
        ("a.cs#Cart<T>.Count", "a.cs#Cart.Count"),
        ("a.cs#Shop.Cart.Limit", "a.cs#Cart.Limit"),
        ("a.cs#operator /", "a.cs#Cart.operator/"),
        ("a.cs#New", "a.cs#Cart.New"),
        ("a.kt#second", "a.kt#List.second"),
        ("a.kt#owner", "a.kt#Cart.owner"),
        ("a.kt#size", "a.kt#Cart.size"),
        ("a.kt#Cart.make", "a.kt#Cart.make"),
        ("a.swift#Cart", "a.swift#Cart"),
        ("a.swift#size", "a.swift#Cart.size"),
        ("a.swift#init", "a.swift#Cart.init"),
        ("a.swift#add(_:to:)", "a.swift#Cart.add"),
        ("a.swift#paid", "a.swift#State.paid"),
        ("bin/deploy#RETRIES", "bin/deploy#RETRIES"),
        ("bin/deploy#lib::run-all", "bin/deploy#lib.run-all"),
    ] {
        let entry = repo.entry(&repo.remember(typed, &["--anchor", typed]));
        assert_eq!(text(&entry["anchors"][0]["at"]), stored);
        assert_eq!(text(&entry["anchors"][0]["state"]), "fresh", "{typed}");
    }
    repo.error("ambiguous", &["remember", "x", "--anchor", "a.rb#call"])
        .has("Shop.Cart.call, Shop.Cart#call");
}

#[test]
fn a_later_definition_that_shadows_is_a_change_and_one_that_adds_is_not() {
    let repo = Repo::new();
    let python = "def f():\n    return 1\n";
    let property = "class A:\n    @property\n    def f(self): pass\n";
    let guarded = "if new:\n    def f(): pass\n";
    let ruby = "class A\n  def f; 1; end\nend\n";
    let cases = [
        ("a.py#f", python, "", "def f():\n    return 2\n", "changed"),
        ("a.py#f", python, "", "f = cached(f)\n", "changed"),
        (
            "a.py#f",
            python,
            "",
            "if debug:\n    def f(): pass\n",
            "changed",
        ),
        ("a.py#f", python, "", "def f(): pass\n\n? ]\n", "changed"),
        ("a.py#f", python, "@overload\ndef f(): ...\n", "", "fresh"),
        (
            "a.py#f",
            property,
            "",
            "    @f.setter\n    def f(self, a): pass\n",
            "fresh",
        ),
        (
            "a.py#f",
            guarded,
            "",
            "else:\n    def f(): return 2\n",
            "fresh",
        ),
        ("a.py#LIMIT", "LIMIT = 1\n", "", "LIMIT = 2\n", "changed"),
        (
            "a.rb#f",
            ruby,
            "",
            "class A\n  def f; 2; end\nend\n",
            "changed",
        ),
        (
            "a.rb#f",
            ruby,
            "",
            "class A\n  def self.f; 2; end\nend\n",
            "fresh",
        ),
        ("a.sh#f", "f() { a; }\n", "", "f() { b; }\n", "changed"),
        (
            "a.cs#A",
            "partial class A {}\n",
            "",
            "partial class A { int b; }\n",
            "changed",
        ),
    ];
    for (number, (anchor, code, above, below, verdict)) in cases.into_iter().enumerate() {
        let file = anchor.split('#').next().unwrap();
        repo.write(file, code);
        let id = repo.remember(&format!("Claim {number}"), &["--anchor", anchor]);
        repo.write(file, format!("{above}{code}{below}"));
        assert_eq!(repo.verdict(&id), verdict, "{above}{code}{below}");
    }
}

const WITH_MACROS: &str = "\
LIB_BEGIN_NAMESPACE
template <typename T, ENABLE_IF(is_small<T>::value)>
class LIB_API buffer {
 public:
  LIB_CONSTEXPR LIB_INLINE auto grow(size_t by) LOCKS(mutex) -> T* {
    LIB_WARNING(suppress : 4566) size_t wanted = size + by * 10;
    return reserve(wanted, alignment);
  }
#if WIDE
  void clear(long from) {
#else
  void clear(int from) {
#endif
    size = from;
  }
  int count() const { return size; }
};
LIB_END_NAMESPACE
";

#[test]
fn code_that_never_parses_is_judged_by_its_tokens() {
    let repo = Repo::new();
    repo.commit_file("a.h", WITH_MACROS, "Add");
    let ids = ["grow", "clear", "count"].map(|name| {
        repo.remember(
            name,
            &["--anchor", &format!("a.h#buffer::{name}"), "--commit"],
        )
    });
    let verdicts = |code: &str| {
        repo.write("a.h", code);
        ids.each_ref().map(|id| repo.verdict(id))
    };
    let reformatted = WITH_MACROS
        .replace("  ", "\t")
        .replace(" -> T* {", " // Why.\n-> T *\n{");
    assert_eq!(verdicts(&reformatted), ["fresh"; 3]);
    let with_more_above =
        WITH_MACROS.replace(" public:", " public:\n  ODD (;\n\n  API API void f() {}");
    assert_eq!(verdicts(&with_more_above), ["fresh"; 3]);
    assert_eq!(
        verdicts(&WITH_MACROS.replace("* 10", "* 11")),
        ["changed", "fresh", "fresh"]
    );
    assert_eq!(
        verdicts(&WITH_MACROS.replace("LIB_INLINE ", "")),
        ["changed", "fresh", "fresh"]
    );
    assert_eq!(
        verdicts(&WITH_MACROS.replace("(int from", "(char from")),
        ["fresh", "changed", "fresh"]
    );

    let (start, end) = (
        WITH_MACROS.find("  LIB_CONSTEXPR").unwrap(),
        WITH_MACROS.find("#if").unwrap(),
    );
    let grow = &WITH_MACROS[start..end];
    assert_eq!(
        verdicts(&WITH_MACROS.replace(grow, "")),
        ["gone", "fresh", "fresh"]
    );
    assert_eq!(
        verdicts(&WITH_MACROS.replace(grow, &format!("/*\n{grow}*/\n")))[0],
        "gone"
    );
    repo.write("b.h", format!("struct buffer {{\n{grow}}};\n"));
    assert_eq!(
        verdicts(&WITH_MACROS.replace(grow, ""))[0],
        "moved b.h#buffer.grow"
    );
}

#[test]
fn a_syntax_error_is_never_taken_for_a_deletion() {
    let repo = Repo::new();
    let code = "def first():\n    return 1\n\ndef second(a):\n    return a\n\ndef third():\n    return 3\n";
    repo.write("a.py", code);
    let ids = ["first", "second", "third"]
        .map(|name| repo.remember(name, &["--anchor", &format!("a.py#{name}")]));
    let verdicts = |old, new| {
        repo.write("a.py", code.replace(old, new));
        ids.each_ref().map(|id| repo.verdict(id))
    };
    assert_eq!(
        verdicts("def second(a):", "def second(a:\n[["),
        ["fresh", "unknown", "fresh"]
    );
    assert_eq!(
        verdicts("return a", "return a ? b"),
        ["fresh", "changed", "fresh"]
    );
}
