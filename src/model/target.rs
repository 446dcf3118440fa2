//! The syntax of an anchor, and which files it reaches.

use std::fmt;

use globset::{GlobBuilder, GlobMatcher};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub path: String,
    pub part: Part,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Symbol(String),
    /// First and last, counted from 1.
    Lines(usize, usize),
}

impl Target {
    pub fn whole(path: &str) -> Target {
        Target {
            path: path.to_owned(),
            part: Part::Whole,
        }
    }

    /// Reads an anchor by its syntax alone. Callers first try it as a literal path.
    pub fn parse(at: &str) -> Target {
        match Target::of_lines(at).or_else(|| Target::of_symbol(at)) {
            Some(target) if !target.path.is_empty() => target,
            _ => Target::whole(at),
        }
    }

    /// `path:10`, `path:10-24` or `path:10,24`.
    fn of_lines(at: &str) -> Option<Target> {
        let (path, range) = at.rsplit_once(':')?;
        let (first, last) = range.split_once(['-', ',']).unwrap_or((range, range));
        Some(Target {
            path: path.to_owned(),
            part: Part::Lines(first.parse().ok()?, last.parse().ok()?),
        })
    }

    /// `path#name`. A folder's name may hold a `#`, and so may a symbol's. The one that parts the
    /// two is the first with no slash after it, unless that slash is C++'s `operator/`.
    ///
    /// No stored name has any other slash, but a typed one may: `package.json#exports./cli`. Then
    /// it is the first `#` after a file's ending.
    fn of_symbol(at: &str) -> Option<Target> {
        let signs = || at.match_indices('#').map(|(sign, _)| sign);
        let ends_path =
            |&sign: &usize| !at[sign..].contains('/') || at[sign..].contains("operator");
        let follows_ending = |&sign: &usize| {
            at[..sign].rsplit_once('.').is_some_and(|(_, ending)| {
                ending.starts_with(|c: char| c.is_ascii_lowercase())
                    && ending.bytes().all(|byte| byte.is_ascii_alphanumeric())
            })
        };
        let sign = signs()
            .find(ends_path)
            .or_else(|| signs().find(follows_ending))?;
        Some(Target {
            path: at[..sign].to_owned(),
            part: Part::Symbol(at[sign + 1..].to_owned()),
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = &self.path;
        match &self.part {
            Part::Whole => f.write_str(path),
            Part::Symbol(name) => write!(f, "{path}#{name}"),
            Part::Lines(first, last) if first == last => write!(f, "{path}:{first}"),
            Part::Lines(first, last) => write!(f, "{path}:{first}-{last}"),
        }
    }
}

/// The files that an anchor is about, under every reading of it.
pub struct Reach {
    literal: String,
    path: String,
    glob: Option<GlobMatcher>,
}

impl Reach {
    pub fn of(at: &str) -> Reach {
        let literal = at.trim_end_matches('/').to_owned();
        // What only looks like a glob, such as `a[.py`, is still a path.
        let glob = if is_glob(at) {
            let built = GlobBuilder::new(&literal).literal_separator(true).build();
            built.ok().map(|glob| glob.compile_matcher())
        } else {
            None
        };
        Reach {
            path: Target::parse(&literal).path,
            literal,
            glob,
        }
    }

    pub fn covers(&self, file: &str) -> bool {
        let mut with_folders = file
            .match_indices('/')
            .map(|(at, _)| &file[..at])
            .chain([file]);
        with_folders.any(|path| {
            path == self.literal
                || path == self.path
                || self.glob.as_ref().is_some_and(|glob| glob.is_match(path))
        })
    }

    /// As `covers`, for a path that may also be a folder around the anchor.
    pub fn meets(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        path.is_empty() || self.covers(path) || is_inside(&self.literal, path)
    }

    /// The one file or folder, unless it is a glob.
    pub fn path(&self) -> Option<&str> {
        self.glob.is_none().then_some(&self.path)
    }
}

pub fn is_inside(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.starts_with('/'))
}

/// The signs in `a.rb#empty?` and `a.yml#steps[0]` are part of a name.
pub fn is_glob(at: &str) -> bool {
    Target::parse(at).path.contains(['*', '?', '[', '{'])
}

/// The folder that a glob's fixed beginning names, which may be the root.
pub fn glob_folder(at: &str) -> &str {
    let fixed = at.split(['*', '?', '[', '{']).next().unwrap_or_default();
    fixed.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path, or the folder in which a glob begins.
pub fn fixed_part(at: &str) -> &str {
    if is_glob(at) {
        glob_folder(at)
    } else {
        at.trim_end_matches('/')
    }
}

/// The paths under which to file an anchor: every file that it covers is at or below one of them.
pub fn places(at: &str) -> Vec<String> {
    let literal = at.trim_end_matches('/');
    let mut places = vec![literal.to_owned(), Target::parse(literal).path];
    if is_glob(at) {
        places.push(glob_folder(at).to_owned());
    }
    places.dedup();
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_reach_their_files_and_no_others() {
        for (at, inside, outside) in [
            ("src/a.rs", "src/a.rs", "src/a.rs.bak"),
            ("src/", "src/deep/a.rs", "srcs/a.rs"),
            ("src/*.rs", "src/a.rs", "src/deep/a.rs"),
            ("**/*.sql", "db/1.sql", "db/1.rs"),
            ("src/a.rs#Store::append", "src/a.rs", "src/b.rs"),
            ("schema.sql:10-24", "schema.sql", "schema.sq"),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
            ("c#/a.cs:3", "c#/a.cs", "c/a.cs"),
        ] {
            assert!(
                Reach::of(at).covers(inside) && !Reach::of(at).covers(outside),
                "{at}"
            );
            assert!(
                places(at)
                    .iter()
                    .any(|place| place.is_empty() || place == inside || is_inside(inside, place)),
                "{at}"
            );
        }
    }
}
