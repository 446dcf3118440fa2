//! The sessions in noxfile.py.

use tree_sitter::Node;

use super::{Scripts, children, syntax_tree};
use crate::base::text::is_among;

/// Importing any other module may add sessions.
const PLAIN_MODULES: &str = "__future__ argparse ast collections configparser contextlib \
    dataclasses datetime difflib enum fnmatch functools glob hashlib http importlib io itertools \
    json logging nox nox_poetry nox_uv os packaging pathlib platform re shlex shutil string \
    subprocess sys sysconfig tarfile tempfile textwrap time toml tomli tomllib typing \
    typing_extensions unittest urllib uuid warnings webbrowser yaml zipfile";

pub fn read(scripts: &mut Scripts, text: &str) -> Option<()> {
    let tree = syntax_tree(&tree_sitter_python::LANGUAGE.into(), text)?;
    let mut waiting = vec![tree.root_node()];
    while let Some(node) = waiting.pop() {
        match node.kind() {
            // What a session does when it runs adds no others.
            "decorated_definition" if read_decorated(scripts, node, text).is_some() => continue,
            "import_statement" | "import_from_statement" => {
                let from = node.child_by_field_name("module_name");
                let modules = from.map_or_else(|| children(node), |it| vec![it]);
                let mut tops = modules
                    .iter()
                    .filter_map(|it| text[it.byte_range()].split(['.', ' ']).next());
                if !tops.all(|it| is_among(it, PLAIN_MODULES)) {
                    scripts.allow_any();
                }
            }
            // The decorator is applied by hand, or is kept under another name.
            "attribute" if text[node.byte_range()] == *"nox.session" => scripts.allow_any(),
            "call" if callee(node, text) == "session" => scripts.allow_any(),
            _ => {}
        }
        waiting.extend(children(node));
    }
    Some(())
}

/// `None` unless this is a session.
fn read_decorated(scripts: &mut Scripts, node: Node<'_>, text: &str) -> Option<()> {
    let function = node.child_by_field_name("definition")?;
    let own_name = &text[function.child_by_field_name("name")?.byte_range()];
    let body = &text[function.child_by_field_name("body")?.byte_range()];
    let decorators = children(node)
        .into_iter()
        .filter(|it| it.kind() == "decorator");
    let mut is_session = false;
    for decorator in decorators.flat_map(children) {
        let given = given_name(decorator, text);
        let callee = callee(decorator, text);
        if callee.ends_with("session") {
            scripts.define(given.unwrap_or(own_name), body);
            is_session = true;
        } else if !callee.ends_with("parametrize") {
            // It may be `session` under another name.
            scripts.allow(given.unwrap_or(own_name));
        }
    }
    is_session.then_some(())
}

/// What is called, or the whole expression if it is no call.
fn callee<'a>(node: Node<'_>, text: &'a str) -> &'a str {
    &text[node
        .child_by_field_name("function")
        .unwrap_or(node)
        .byte_range()]
}

/// The `name` argument, or `%` if that is worked out when the file runs.
fn given_name<'a>(call: Node<'_>, text: &'a str) -> Option<&'a str> {
    children(call.child_by_field_name("arguments")?)
        .into_iter()
        .find_map(|argument| {
            if argument.kind() == "dictionary_splat" {
                return Some("%");
            }
            let key = argument.child_by_field_name("name")?;
            let value = argument.child_by_field_name("value")?;
            let name = match children(value)[..] {
                [_, content, _] if content.kind() == "string_content" => {
                    &text[content.byte_range()]
                }
                _ => "%",
            };
            (text[key.byte_range()] == *"name").then_some(name)
        })
}
