//! Finds the code that an entry's words name, to suggest it or to anchor it.
//!
//! A wrong anchor is worse than none: it raises doubts about the entry for no reason, and shows it
//! to people who work on something else. So whatever is not certain is left out.

use anyhow::Result;

use crate::anchor::NameSearch;
use crate::base::error::{Code, Failure};
use crate::base::text::is_among;
use crate::doubt::is_test;
use crate::model::citations::{Reading, Subject, subjects};
use crate::model::target::{Part, Reach, Target, is_inside};
use crate::model::{Anchor, markdown};
use crate::project::Project;
use crate::store::FOLDER;

/// What `--anchor` takes for "whatever the text names".
pub const AUTO: &str = "auto";
/// What a text names first is what it is about.
const MAX_SUBJECTS: usize = 24;
const MAX_FOUND: usize = 10;
/// What stands under these headings was not chosen.
const PASSED_OVER: [&str; 4] = ["rejected", "alternatives", "considered", "other options"];
/// What is in these is made up, generated or another project's, so a bare name does not mean it.
const OTHERS_FOLDERS: &str = "\
    __fixtures__ dist fixtures node_modules site-packages testdata third-party third_party vendor vendored";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Nobody asked, so nobody should have to wait.
    Glance,
    Thorough,
}

#[derive(Default)]
pub struct NamedCode {
    /// None of them is among those that the entry has.
    pub anchors: Vec<Anchor>,
    pub ambiguous: Vec<Ambiguous>,
    /// The names that it would have cost too much to look for.
    pub unsought: Vec<String>,
    /// The text names something that the entry is anchored to already.
    pub names_an_anchor: bool,
}

pub struct Ambiguous {
    pub name: String,
    pub places: Vec<String>,
}

struct Finder<'p> {
    project: &'p Project,
    effort: Effort,
    /// The entry's own anchors.
    anchored: Vec<Target>,
    paths: Vec<String>,
    symbols: Vec<Target>,
    result: NamedCode,
}

impl Effort {
    /// How many bytes of code may be parsed.
    fn allowance(self) -> usize {
        match self {
            Effort::Glance => 512 << 10,
            Effort::Thorough => 32 << 20,
        }
    }

    /// Searching reads every file, which costs several times what `git status` does.
    fn allows_searching(self, project: &Project) -> Result<bool> {
        const MOST_FILES: usize = 3000;
        const MOST_BYTES: u64 = 32 << 20;
        if self == Effort::Thorough {
            return Ok(true);
        }
        let (files, bytes) = project.repo.tracked_size()?;
        Ok(files <= MOST_FILES && bytes <= MOST_BYTES)
    }
}

/// Whether an anchor as it was typed stands for whatever the text names. A file or a folder that is
/// called `auto` comes first.
pub fn is_auto(project: &Project, typed: &str) -> Result<bool> {
    Ok(typed == AUTO
        && !project
            .tracker()
            .names_anything(&project.place_from_root(AUTO)?)?)
}

/// `anchors` are those that the entry has anyway.
pub fn find(
    project: &Project,
    (title, body): (&str, &str),
    anchors: &[Anchor],
    effort: Effort,
) -> Result<NamedCode> {
    // As a paragraph of its own, a title is read like any other sentence.
    let mut named = subjects(title);
    for subject in subjects(&without_rejected(body)) {
        if named.len() < MAX_SUBJECTS && named.iter().all(|known| known.text != subject.text) {
            named.push(subject);
        }
    }
    let mut finder = Finder {
        project,
        effort,
        anchored: anchors.iter().map(|anchor| anchor.at.target()).collect(),
        paths: Vec::new(),
        symbols: Vec::new(),
        result: NamedCode::default(),
    };
    let mut names = Vec::new();
    for subject in named.iter().take(MAX_SUBJECTS) {
        let is_a_path = matches!(subject.reading, Reading::Path | Reading::FileOrName)
            && finder.seek_path(&subject.text)?;
        if !is_a_path && subject.reading != Reading::Path {
            names.push(subject);
        }
    }
    finder.seek_names(names)?;
    finder.finish()
}

fn without_rejected(body: &str) -> String {
    let mut kept = String::new();
    let mut from = 0;
    let headings = markdown::headings(body);
    for (position, heading) in headings.iter().enumerate() {
        let words = heading.text.to_lowercase();
        if heading.range.start >= from && PASSED_OVER.iter().any(|it| words.contains(it)) {
            kept += &body[from..heading.range.start];
            let mut later = headings[position + 1..].iter();
            let next = later.find(|next| next.level <= heading.level);
            from = next.map_or(body.len(), |next| next.range.start);
        }
    }
    kept + &body[from..]
}

impl Finder<'_> {
    /// Returns whether the repository has such a path, or several.
    fn seek_path(&mut self, cited: &str) -> Result<bool> {
        // A path that leads outside the work tree is none of ours.
        let Ok(path) = self.project.place_from_root(cited) else {
            return Ok(false);
        };
        let path = path.trim_end_matches('/');
        if path.is_empty() || path == FOLDER || is_inside(path, FOLDER) {
            return Ok(true);
        }
        let tracker = self.project.tracker();
        if tracker.names_anything(path)? {
            // What git ignores is not there in other clones.
            let is_shared = self.project.committed_file(path)?.is_some()
                || (tracker.files()?.iter()).any(|file| file == path || is_inside(file, path));
            self.paths.extend(is_shared.then(|| path.to_owned()));
            return Ok(true);
        }
        // "And/or" is not worth a list of all the files.
        if !cited.contains('.') {
            return Ok(false);
        }
        let ending = format!("/{cited}");
        let fits = |file: &&String| file.ends_with(&ending) && !is_foreign(file);
        let mut files = Vec::from_iter(tracker.files()?.iter().filter(fits).cloned());
        files.retain(|file| tracker.exists(file));
        let pointed_at = self.pointed_at(&files);
        match if pointed_at.is_empty() {
            &files
        } else {
            &pointed_at
        }
        .as_slice()
        {
            [] => return Ok(false),
            [only] => self.paths.push(only.clone()),
            several => self.result.ambiguous.push(Ambiguous {
                name: cited.to_owned(),
                places: several.to_vec(),
            }),
        }
        Ok(true)
    }

    /// Those of these files that a path in the text, or an anchor, leads to.
    fn pointed_at(&self, files: &[String]) -> Vec<String> {
        let reaches = Vec::from_iter(self.own_paths().iter().map(|path| Reach::of(path)));
        let is_reached = |file: &&String| reaches.iter().any(|reach| reach.covers(file));
        files.iter().filter(is_reached).cloned().collect()
    }

    fn own_paths(&self) -> Vec<String> {
        let anchored = self.anchored.iter().map(|target| &target.path);
        let mut paths = Vec::from_iter(anchored.chain(&self.paths).cloned());
        paths.sort();
        paths.dedup();
        paths
    }

    /// The files that the entry names come first, and often spare a search of the others.
    fn seek_names(&mut self, names: Vec<&Subject>) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let mut search = NameSearch::new(self.project.tracker(), self.effort.allowance());
        let own_files = self.own_paths();
        let mut open = Vec::new();
        for name in names {
            match search.named(&name.text, &own_files)? {
                Some(found) if found.is_empty() => open.push(name),
                found => self.settle(name, found),
            }
        }
        if open.is_empty() {
            return Ok(());
        }
        if !self.effort.allows_searching(self.project)? {
            for name in open {
                self.settle(name, None);
            }
            return Ok(());
        }
        let texts = Vec::from_iter(open.iter().map(|name| name.text.as_str()));
        let mut files = search.files_with(&texts)?;
        let near = self.pointed_at(&files);
        files.retain(|file| !is_foreign(file));
        for name in open {
            let mut found = search.named(&name.text, &near)?;
            if found.as_ref().is_some_and(Vec::is_empty) {
                found = search.named(&name.text, &files)?;
                if let Some(found) = &mut found
                    && name.reading == Reading::LooseName
                    && !found.iter().any(may_be_meant_loosely)
                {
                    found.clear();
                }
            }
            self.settle(name, found);
        }
        Ok(())
    }

    fn settle(&mut self, name: &Subject, found: Option<Vec<Target>>) {
        let Some(found) = found else {
            self.result.unsought.push(name.text.clone());
            return;
        };
        match &found[..] {
            [] => {}
            [only] => self.symbols.push(only.clone()),
            several if several.iter().any(|it| self.anchored.contains(it)) => {
                self.result.names_an_anchor = true;
            }
            // Many things have an ordinary word for their name, and nobody asked about this one.
            _ if name.reading == Reading::LooseName && self.effort == Effort::Glance => {}
            several => self.result.ambiguous.push(Ambiguous {
                name: name.text.clone(),
                places: several.iter().map(Target::to_string).collect(),
            }),
        }
    }

    /// A file or a class that is named beside one of its parts only says where that part is.
    fn finish(mut self) -> Result<NamedCode> {
        let paths = self.paths.iter().map(|path| Target::whole(path));
        let found = Vec::from_iter(self.symbols.iter().cloned().chain(paths));
        for target in &found {
            let is_anchored = |own: &Target| {
                own.path.trim_end_matches('/') == target.path && own.part == target.part
                    || holds(target, own)
                    || own.part != Part::Whole && holds(own, target)
            };
            if self.anchored.iter().any(is_anchored) {
                self.result.names_an_anchor = true;
            } else if !found.iter().any(|other| holds(target, other))
                && self.result.anchors.len() < MAX_FOUND
            {
                let anchor = match self.project.tracker().create(&target.to_string()) {
                    // Nobody asked for this very place, which may be a link or the like.
                    Err(error)
                        if matches!(Failure::of(&error).code, Code::Invalid | Code::NotFound) =>
                    {
                        log::debug!("{target} cannot be anchored: {error:#}");
                        continue;
                    }
                    created => created?,
                };
                if !self.result.anchors.contains(&anchor) {
                    self.result.anchors.push(anchor);
                }
            }
        }
        Ok(self.result)
    }
}

/// Whether `inner` is a part of `outer`, and not all of it.
fn holds(outer: &Target, inner: &Target) -> bool {
    match (&outer.part, &inner.part) {
        (Part::Whole, Part::Whole) => {
            let inner = inner.path.trim_end_matches('/');
            inner != outer.path && is_inside(inner, &outer.path)
        }
        (Part::Whole, _) => inner.path == outer.path || is_inside(&inner.path, &outer.path),
        (Part::Symbol(parent), Part::Symbol(name)) => {
            outer.path == inner.path && crate::anchor::is_parent(parent, name)
        }
        _ => false,
    }
}

fn is_foreign(path: &str) -> bool {
    let is_a_lock_file = ["lock.json", "lock.yaml", ".lock"];
    path.split('/').any(|part| is_among(part, OTHERS_FOLDERS))
        || is_a_lock_file.iter().any(|ending| path.ends_with(ending))
}

/// Tests and examples give ordinary words to things of their own.
fn may_be_meant_loosely(target: &Target) -> bool {
    let is_an_example = |folder| is_among(folder, "bench benches doc docs samples");
    !is_test(&target.path) && !target.path.split('/').any(is_an_example)
}
