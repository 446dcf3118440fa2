//! Reads the product's source as tokens, so that comments and tests do not count.

use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A path such as `crate::git::Repo`, as its names.
pub type Names = Vec<String>;

#[derive(Default)]
pub struct SourceFile {
    /// From `src/`.
    pub path: String,
    /// Such as `["ops", "import"]` for `ops/import/mod.rs`.
    pub module: Names,
    /// Every path of two names or more, with `use` groups spread out.
    pub paths: Vec<Names>,
    /// Those of `pub use`, which only pass a name on.
    pub re_exports: Vec<Names>,
    pub methods: Vec<String>,
    pub macros: Vec<String>,
    pub strings: Vec<String>,
}

pub fn source_files() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|item| item.unwrap().path()));
        } else if !path.ends_with("tests.rs") && !path.ends_with("properties.rs") {
            let name = path
                .strip_prefix(&root)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/");
            files.push(SourceFile::parse(
                &name,
                &std::fs::read_to_string(&path).unwrap(),
            ));
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

impl SourceFile {
    pub fn parse(path: &str, text: &str) -> SourceFile {
        let module = path.trim_end_matches(".rs").trim_end_matches("/mod");
        let mut file = SourceFile {
            path: path.to_owned(),
            module: module.split('/').map(str::to_owned).collect(),
            ..SourceFile::default()
        };
        file.read(text.parse().unwrap());
        file
    }

    /// A path as it would be written from the crate's root, without `crate`. One that begins with
    /// another name is taken for a child module's.
    pub fn absolute(&self, path: &[String]) -> Names {
        if path[0] == "crate" {
            return path[1..].to_vec();
        }
        let upwards = path.iter().take_while(|name| *name == "super").count();
        [
            &self.module[..self.module.len() - upwards],
            &path[upwards..],
        ]
        .concat()
    }

    fn read(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            rest = match (first.to_string().as_str(), rest) {
                ("#", [_, TokenTree::Group(attribute), after @ ..]) => {
                    if attribute.to_string().replace(' ', "") == "[cfg(test)]" {
                        after_item(after)
                    } else {
                        after
                    }
                }
                ("#", [_, bang, _, after @ ..]) if bang.to_string() == "!" => after,
                ("pub", [_, keyword, after @ ..]) if keyword.to_string() == "use" => {
                    read_paths(after, Vec::new(), &mut self.re_exports)
                }
                (".", [_, TokenTree::Ident(name), TokenTree::Group(_), ..]) => {
                    self.methods.push(name.to_string());
                    &rest[2..]
                }
                (name, [TokenTree::Ident(_), bang, TokenTree::Group(_), ..])
                    if bang.to_string() == "!" =>
                {
                    self.macros.push(name.to_owned());
                    &rest[2..]
                }
                (_, [TokenTree::Ident(_), after @ ..]) if after_colons(after).is_some() => {
                    read_paths(rest, Vec::new(), &mut self.paths)
                }
                (text, [TokenTree::Literal(_), after @ ..]) => {
                    self.strings.push(text.to_owned());
                    after
                }
                (_, [TokenTree::Group(group), after @ ..]) => {
                    self.read(group.stream());
                    after
                }
                _ => &rest[1..],
            };
        }
    }
}

/// Reads `a::b::{c, d::e}` into `found`, and returns the tokens after it.
fn read_paths<'a>(
    tokens: &'a [TokenTree],
    mut path: Names,
    found: &mut Vec<Names>,
) -> &'a [TokenTree] {
    match tokens {
        [TokenTree::Ident(name), after @ ..] => {
            if name != "self" {
                path.push(name.to_string());
            }
            match after_colons(after) {
                Some(next) => read_paths(next, path, found),
                None => {
                    found.push(path);
                    after
                }
            }
        }
        [TokenTree::Group(group), after @ ..] if group.delimiter() == Delimiter::Brace => {
            let inside: Vec<TokenTree> = group.stream().into_iter().collect();
            for item in inside
                .split(|token| token.to_string() == ",")
                .filter(|item| !item.is_empty())
            {
                read_paths(item, path.clone(), found);
            }
            after
        }
        _ => {
            found.push(path);
            tokens
        }
    }
}

fn after_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    match tokens {
        [TokenTree::Punct(a), TokenTree::Punct(b), after @ ..]
            if a.as_char() == ':' && b.as_char() == ':' =>
        {
            Some(after)
        }
        _ => None,
    }
}

/// An item ends with its braces or its semicolon.
fn after_item(tokens: &[TokenTree]) -> &[TokenTree] {
    let is_end = |token: &TokenTree| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Brace,
        other => other.to_string() == ";",
    };
    tokens
        .iter()
        .position(is_end)
        .map_or(&[], |end| &tokens[end + 1..])
}
