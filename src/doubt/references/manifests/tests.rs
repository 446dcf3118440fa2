use super::*;

#[test]
fn each_runner_has_its_scripts_read() {
    use Runner::*;
    let rake = "namespace :db do\n  task seed: :environment do\n  end\nend\ntask :lint\n";
    for (runner, path, text, names) in [
        (
            Npm,
            "web/package.json",
            r#"{"scripts": {"a:b": "x"}}"#,
            "a:b",
        ),
        (
            Deno,
            "deno.jsonc",
            "{// c\n\"tasks\": {\"dev\": \"x\"}}",
            "dev",
        ),
        (
            Make,
            "Makefile",
            "A := b\n# c: d\nall lint: x\n\techo e: f\n",
            "all lint",
        ),
        (
            Just,
            "justfile",
            "v := '1'\nalias t := test\n[unix]\n@test a='b':\n  x\n",
            "t test",
        ),
        (
            Mise,
            "mise.toml",
            "[tasks.\"lint:full\"]\nrun = 'x'\n",
            "lint:full",
        ),
        (Mise, "mise-tasks/lint/go.sh", "x", "lint:go"),
        (Mise, "tasks.toml", "[clean]\nrun = 'x'\n", "clean"),
        (
            Task,
            "Taskfile.yml",
            "vars:\n  a: b\ntasks:\n  t:unit:\n    cmds: [x]\n",
            "t:unit",
        ),
        (
            Poe,
            "pyproject.toml",
            "[tool.poe.tasks]\nfmt = 'x'\n",
            "fmt",
        ),
        (Tox, "tox.ini", "[testenv]\na = b\n[testenv:docs]\n", "docs"),
        (
            Nox,
            "noxfile.py",
            "@nox.session\ndef lint(session):\n  pass\n",
            "lint",
        ),
        (Rake, "lib/tasks/db.rake", rake, "db:seed lint"),
        (
            Cargo,
            ".cargo/config.toml",
            "[alias]\nxtask = 'run'\n",
            "xtask",
        ),
    ] {
        assert!(is_for(runner, path), "{path}");
        let scripts = Scripts::of(runner, path, text.as_bytes());
        assert_eq!(
            Vec::from_iter(scripts.bodies.keys().cloned()).join(" "),
            names
        );
        assert!(!scripts.may_run("other"), "{path}");
    }
}

#[test]
fn patterns_and_unreadable_files_may_run_what_they_do_not_define() {
    let make = Scripts::of(
        Runner::Make,
        "Makefile",
        b"T = a b\n$(T):\n\tx\ntest-%:\n\tx\n",
    );
    assert!(make.may_run("a") && make.may_run("test-unit") && !make.may_run("lint"));
    let broken = Scripts::of(Runner::Npm, "package.json", b"{\n<<<<<<< HEAD");
    assert!(broken.may_run("lint") && !broken.defines("lint"));
}

/// Checks the names that a manifest may run, and those that it surely does not.
#[track_caller]
fn check(runner: Runner, path: &str, text: &str, alive: &str, dead: &str) {
    let scripts = Scripts::of(runner, path, text.as_bytes());
    assert!(is_for(runner, path) && !scripts.is_unreadable(), "{text}");
    for name in alive.split_whitespace() {
        assert!(scripts.may_run(name), "{name} should run in {text}");
    }
    for name in dead.split_whitespace() {
        assert!(!scripts.may_run(name), "{name} should not run in {text}");
    }
}

#[test]
fn only_what_cannot_be_parsed_is_unreadable() {
    use Runner::*;
    let conflict = "<<<<<<< HEAD\n=======\n>>>>>>> other\n";
    for (runner, path, text) in [
        (Make, "Makefile", conflict),
        (Just, "justfile", conflict),
        (Task, "Taskfile.yml", "tasks: {a: [\n"),
        (Rake, "Rakefile", "task :a do\n"),
        (Nox, "noxfile.py", "def a(:\n"),
        (Tox, "tox.ini", "[testenv:a\n"),
        (Cargo, ".cargo/config.toml", "[alias\n"),
        (Npm, "package.json", ""),
    ] {
        assert!(
            Scripts::of(runner, path, text.as_bytes()).is_unreadable(),
            "{path}"
        );
    }
    assert!(Scripts::unknown().is_unreadable());
    check(Mise, "mise-tasks/lint", conflict, "lint", "other");
    check(Make, "Makefile", "%:\n\tx\n", "lint", "");
}

#[test]
fn make_has_its_conditions_variables_and_templates_read() {
    for (text, alive, dead) in [
        ("a:\n\tb: c\nifdef X\n  lint:\n\tx\nendif\n", "a lint", "b"),
        ("a \\\r\n b: c\r\n", "a b", "c"),
        (
            "ifeq ($(A),b:c)\nX := lint\nendif\n$(info a: b)\n",
            "",
            "lint a",
        ),
        ("A = a\nA += $(B) $(A)\nB = b\nC = c\n$(A):\n", "a b", "c"),
        (
            "$(addprefix t-,$(X)) $(S:.c=.o) $(X)-up:\n",
            "t-a a.o db-up",
            "lint",
        ),
        ("T := $(shell ls)\n$(T):\n", "lint", ""),
        ("$(foreach t,$(T),$(eval $(call rule,$(t))))\n", "lint", ""),
        ("define HELP\nlint: checks\nendef\nb:\n", "b", "lint"),
        (".DEFAULT_GOAL := a\n.PHONY: lint\n", "", "lint"),
    ] {
        check(Runner::Make, "Makefile", text, alive, dead);
    }
}

#[test]
fn rake_is_silent_only_where_tasks_are_made_unseen() {
    let rails = "require_relative 'config/application'\nRails.application.load_tasks\n";
    for (text, alive, dead) in [
        (
            "namespace(:a) { task('b') { } }\ntask :c => :d\ntask 'e': :f\n",
            "a:b c e",
            "b d f",
        ),
        (
            "namespace :a do\n  N.each { |n| task n }\nend\n",
            "a:lint",
            "lint",
        ),
        ("N.each { |n| task \"t:#{n}\" }\n", "t:lint", "lint"),
        ("def helper\n  task :a\nend\n", "a b:a", "lint"),
        (
            "require 'rubocop/rake_task'\nRuboCop::RakeTask.new(:style)\n",
            "style",
            "rubocop",
        ),
        (
            "require 'bundler/gem_tasks'\nrequire 'json'\n",
            "release",
            "lint",
        ),
        ("require 'standard/rake'\n", "standard", ""),
        ("require_relative 'lib/chores'\n", "lint", ""),
        ("Other::LintTask.new\n", "lint", ""),
        ("task :a do\n  require_relative 'b'\nend\n", "a", "lint"),
        (rails, "db:seed", "import:users"),
    ] {
        check(Runner::Rake, "Rakefile", text, alive, dead);
    }
}

#[test]
fn python_tools_have_their_tables_and_dependencies_read() {
    use Runner::*;
    let groups = "[project]\nname = 'app'\n[dependency-groups]\nlint = ['Ruff >=1', 'app[x]']\n";
    let hatch =
        "[tool.hatch.envs.default.scripts]\na = 'x'\n[tool.hatch.envs.e.scripts]\nb = 'x'\n";
    for (runner, text, alive, dead) in [
        (Python, groups, "ruff e:ruff", "lint app"),
        (Poe, groups, "", "ruff"),
        (
            Python,
            "[tool.poetry.group.dev.dependencies]\nsphinx = '1'\n",
            "sphinx-build",
            "dev",
        ),
        (
            Python,
            "[tool.pixi.feature.a.target.b.tasks]\nc = 'x'\n",
            "c",
            "a",
        ),
        (Python, "[project]\ndynamic = ['scripts']\n", "lint", ""),
        (Python, hatch, "a e:a e:b", "b default:b"),
        (Poe, "[tool.poe]\ninclude_script = 'a:b'\n", "lint", ""),
        (
            Tox,
            "[tool.tox]\nlegacy_tox_ini = '''\n  [testenv:a]\n  b = c\n'''\n",
            "a",
            "b",
        ),
    ] {
        check(runner, "pyproject.toml", text, alive, dead);
    }
    let tox = "[tox]\nenvlist = dj{4,5}-unit, docs\n[testenv]\ncommands =\n  fmt: ruff {posargs}\n";
    check(Tox, "tox.ini", tox, "dj4-unit docs fmt py312", "ruff lint");
    for (text, alive, dead) in [
        (
            "import nox, os.path\n@nox.session(\n  name = 'a-b',\n)\ndef c(s): pass\n",
            "a-b",
            "c",
        ),
        (
            "for n in N:\n  @nox.session(name=f'a{n}')\n  def c(s): pass\n",
            "lint",
            "",
        ),
        ("nox.session(name='lint')(check)\n", "lint", ""),
        ("from tools import sessions\n", "lint", ""),
    ] {
        check(Nox, "noxfile.py", text, alive, dead);
    }
}

#[test]
fn only_some_runners_reach_the_programs_of_dependencies() {
    let text = r#"{"devDependencies": {"typescript": "5", "@playwright/test": "1"}}"#;
    check(Runner::Yarn, "package.json", text, "tsc playwright", "test");
    check(Runner::Npm, "package.json", text, "", "tsc typescript");
}

#[test]
fn just_task_and_mise_have_their_other_spellings_read() {
    let just = "set shell := ['a']\nexport B := 'c:d'\nmod? e\nmod:\n  x\nf g=':=':\n  x\n";
    check(Runner::Just, "justfile", just, "e mod f", "set export B");
    let task = "includes: {docs: ./d.yml}\ntasks:\n  a: {aliases: [b], cmd: lint}\n  c-*: x\n";
    check(
        Runner::Task,
        "Taskfile.yml",
        task,
        "a b c-d docs docs:e",
        "lint",
    );
    check(
        Runner::Task,
        "Taskfile.yml",
        "x: &x {a: b}\ntasks:\n  <<: *x\n",
        "a",
        "",
    );
    check(
        Runner::Mise,
        "mise-tasks/a",
        "#MISE alias=\"b\"\n",
        "a b",
        "c",
    );
}

#[test]
fn an_include_brings_what_its_file_has_or_anything_if_that_is_not_seen() {
    let may_run = |include: &str, name| {
        let files = [
            ("Makefile", include),
            ("mk/a.mk", "include Makefile sub/Makefile\n"),
            ("mk/open.inc", "include elsewhere.mk\n"),
            ("sub/Makefile", "docs:\n"),
        ];
        let read = |(path, text): (&str, &str)| {
            (
                path.to_owned(),
                Scripts::of(Runner::Make, path, text.as_bytes()),
            )
        };
        with_includes(files.map(read).into())[0].1.may_run(name)
    };
    for seen in [
        "include mk/a.mk",
        "include $(wildcard mk/*.mk)",
        "include $(ROOT)/mk/a.mk",
    ] {
        assert!(may_run(seen, "docs") && !may_run(seen, "lint"), "{seen}");
    }
    for unseen in [
        "-include b.mk",
        "include $(RULES)",
        "include ../mk/a.mk",
        "include mk/open.inc",
    ] {
        assert!(may_run(unseen, "lint"), "{unseen}");
    }
    assert!(!may_run("-include .env $(OBJECTS:.o=.d)", "lint"));
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_read(
        text in "(é|a|task |include |define |\\[testenv:|\\$\\(|[ \t\n\\\\:=%#'\",(){}\\[\\]]){0,30}"
    ) {
        use Runner::*;
        for runner in [Make, Just, Task, Tox, Nox, Rake] {
            Scripts::of(runner, "file", text.as_bytes()).may_run("é");
        }
    }
}
