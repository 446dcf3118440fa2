//! Rakefiles and `.rake` files.

use tree_sitter::Node;

use super::{Scripts, children, syntax_tree};
use crate::base::text::is_among;

/// The tasks that a library's class makes unless it is given a name. Another class may make any.
const TASK_CLASSES: &[(&str, &str)] = &[
    ("Cucumber::Rake::Task", "cucumber features"),
    ("Minitest::TestTask", "test test:%"),
    ("RDoc::Task", "rdoc rdoc:% rerdoc clobber clobber_rdoc"),
    ("RSpec::Core::RakeTask", "spec"),
    ("Rake::TestTask", "test test:%"),
    ("RuboCop::RakeTask", "rubocop rubocop:%"),
    ("YARD::Rake::YardocTask", "yard"),
];
/// The tasks that requiring a library makes.
const LIBRARIES: &[(&str, &str)] = &[
    (
        "bundler/gem_tasks",
        "build build:% clean clobber install install:% release release:%",
    ),
    ("rake/clean", "clean clobber"),
];
/// These have "rake" or "task" in their names, and make no task by being required.
const PLAIN_LIBRARIES: &str = "cucumber/rake/task minitest/test_task rake rake/testtask rdoc/task \
    rspec/core/rake_task rubocop/rake_task yard/rake/yardoc_task";
const RAILS_TASKS: &str = "about action_%:% active_%:% app:% assets:% cache_digests:% db:% dev:cache \
    environment importmap:% log:clear middleware notes notes:% restart routes secret spec spec:% \
    stats test test:% time:% tmp:% yarn:install zeitwerk:check";

struct Reader<'a> {
    scripts: &'a mut Scripts,
    text: &'a str,
}

pub fn read(scripts: &mut Scripts, path: &str, text: &str) -> Option<()> {
    let tree = syntax_tree(&tree_sitter_ruby::LANGUAGE.into(), text)?;
    if !path.ends_with(".rake") {
        scripts.include_if_there("%.rake");
    }
    let mut reader = Reader { scripts, text };
    // Each node comes with the namespaces around it.
    let mut waiting = vec![(tree.root_node(), String::new())];
    while let Some((node, prefix)) = waiting.pop() {
        let inner = match node.kind() {
            "call" => reader.read_call(node, prefix),
            // It may be called in any namespace.
            "method" | "singleton_method" => Some("%".to_owned()),
            _ => Some(prefix),
        };
        if let Some(inner) = inner {
            waiting.extend(
                children(node)
                    .into_iter()
                    .rev()
                    .map(|it| (it, inner.clone())),
            );
        }
    }
    Some(())
}

impl<'a> Reader<'a> {
    /// Returns the prefix of the tasks within the call, or `None` if it holds none.
    fn read_call(&mut self, call: Node<'_>, prefix: String) -> Option<String> {
        let text = self.text;
        let field = |name| {
            call.child_by_field_name(name)
                .map_or("", |it| &text[it.byte_range()])
        };
        let (receiver, method) = (field("receiver").trim_start_matches("::"), field("method"));
        let arguments = call.child_by_field_name("arguments").map(children);
        let first = arguments.and_then(|it| it.first().copied());
        // In `task lint: :setup`, the name is a key.
        let first = first.map(|it| match it.kind() {
            "hash" => children(it).first().copied().unwrap_or(it),
            _ => it,
        });
        let first = first.map(|it| it.child_by_field_name("key").unwrap_or(it));
        let name = first.map(|it| self.pattern(it));
        match (method, name.zip(first)) {
            ("namespace", Some((name, _))) => return Some(format!("{prefix}{name}:")),
            ("task" | "multitask" | "define_task", Some((name, first))) => {
                let rest = &text[first.end_byte()..call.end_byte()];
                let body = rest.trim_start_matches([':', ')', ' ']);
                self.scripts.define(&(prefix + &name), body);
                return None;
            }
            ("file" | "directory", Some((name, _))) if name != "%" => self.scripts.allow(&name),
            ("rule", Some((ending, _))) => self.scripts.allow(&format!("%{ending}")),
            ("require" | "require_relative" | "load" | "import", Some((path, _)))
                if receiver.is_empty() =>
            {
                self.read_import(method, &path);
            }
            ("load_tasks", _) if receiver.ends_with("pplication") => {
                self.allow_all("", RAILS_TASKS);
            }
            ("new" | "create" | "define" | "install" | "spec", name)
                if receiver.contains("Task") && !receiver.contains('[') || receiver == "Hoe" =>
            {
                let known = TASK_CLASSES.iter().find(|(class, _)| *class == receiver);
                match (known, name) {
                    (None, _) => self.allow_all(&prefix, "%"),
                    // The block may set the name.
                    _ if field("block").contains(".name") => self.allow_all(&prefix, "%"),
                    (Some(_), Some((name, _))) => {
                        self.allow_all(
                            &prefix,
                            &format!("{name} {name}:% re{name} clobber_{name}"),
                        );
                    }
                    (Some((_, tasks)), None) => self.allow_all(&prefix, tasks),
                }
            }
            // As in `Bundler::GemHelper.install_tasks`.
            _ if method.ends_with("_tasks") || method.ends_with("_task") => {
                self.allow_all(&prefix, "%");
            }
            _ => {}
        }
        Some(prefix)
    }

    fn read_import(&mut self, method: &str, path: &str) {
        if let Some((_, tasks)) = LIBRARIES.iter().find(|(library, _)| *library == path) {
            return self.allow_all("", tasks);
        }
        let is_plain = match method {
            "load" | "import" if path.ends_with(".rake") => return self.scripts.include(path),
            // A loop loads the project's own files, which count anyway.
            "load" | "import" => path == "%" && self.text.contains("*.rake"),
            _ if path.ends_with("version") || path.contains("config/") => true,
            "require" if is_among(path, PLAIN_LIBRARIES) => true,
            "require" => !["rake", "task", "%", "./"]
                .iter()
                .any(|it| path.contains(it)),
            _ => false,
        };
        // An old Rails application finds its config by `File.expand_path`.
        let is_rails = path == "%" && self.text.contains("config/application");
        if !is_plain && !is_rails {
            self.scripts.allow_any();
        }
    }

    fn allow_all(&mut self, prefix: &str, patterns: &str) {
        for pattern in patterns.split_whitespace() {
            self.scripts.allow(&format!("{prefix}{pattern}"));
        }
    }

    /// A symbol or a string, with a `%` for whatever is worked out when the file runs.
    fn pattern(&self, node: Node<'_>) -> String {
        let source = |node: Node<'_>| -> &'a str { &self.text[node.byte_range()] };
        match node.kind() {
            "simple_symbol" | "hash_key_symbol" => source(node).trim_start_matches(':').to_owned(),
            "string" | "delimited_symbol" => {
                let part = |it: Node<'_>| {
                    if it.kind() == "string_content" {
                        source(it)
                    } else {
                        "%"
                    }
                };
                children(node).into_iter().map(part).collect()
            }
            _ => "%".to_owned(),
        }
    }
}
