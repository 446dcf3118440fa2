//! `man`, and the pages that `init` installs. Git hands `git memory --help` to `man git-memory`.

mod folder;
mod pages;
mod places;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;

use super::completions::Generated;
use super::terminal::Ui;
use crate::base::settings::Settings;
use crate::project::Project;
use crate::ui::environment;
use crate::ui::text::{Page, Report};
use pages::ManPage;

/// Print the man page, or install the pages of all commands
#[derive(Args)]
pub struct Man {
    /// Write every page to share/man/man1 beside the folder on PATH that has git-memory, where man
    /// looks
    #[arg(long)]
    install: bool,
    /// Remove the pages that `init` or `--install` wrote
    #[arg(long, conflicts_with = "install")]
    uninstall: bool,
}

#[derive(Serialize)]
struct Uninstalled {
    /// The folders that had pages of ours.
    removed: Vec<PathBuf>,
}

impl Report for Uninstalled {
    fn render(&self, page: &mut Page) {
        for folder in &self.removed {
            page.line(format!("Removed the man pages from {}", folder.display()));
        }
        if self.removed.is_empty() {
            page.line("There are no man pages that git-memory wrote.");
        }
    }
}

impl Man {
    pub fn run(self, ui: &mut Ui) -> Result<()> {
        if self.uninstall {
            return ui.print(&uninstall(&environment::settings()?)?);
        }
        if !self.install {
            return ui.print(&Generated {
                text: Some(pages::main()?.text),
                installed: None,
            });
        }
        let folder = install(&environment::settings()?)?;
        ui.print(&Generated {
            text: None,
            installed: Some(folder.clone()),
        })?;
        // Without man there is nothing to advise: the pages may be meant for a package.
        if let (Ok(None), Some(top)) = (places::page_that_man_finds(), folder.parent()) {
            ui.note(format!(
                "man does not look there. Add {} to MANPATH, or use `git memory help`.",
                top.display()
            ));
        }
        Ok(())
    }
}

fn beside_us(settings: &Settings) -> Result<PathBuf> {
    if let Some(programs) = places::folder_on_path(settings) {
        return Ok(places::beside(programs));
    }
    let binary = std::env::current_exe().context("cannot find the binary's own folder")?;
    Ok(places::beside(binary.parent().unwrap_or(&binary)))
}

fn uninstall(settings: &Settings) -> Result<Uninstalled> {
    let mut folders = vec![beside_us(settings)?];
    folders.extend(places::in_home(settings));
    // The pages may be from an earlier installation in another place. Without man, nobody can tell.
    let shown = places::page_that_man_finds().ok().flatten();
    folders.extend(shown.and_then(|page| Some(page.parent()?.to_owned())));
    let mut removed = Vec::new();
    for folder in folders {
        let count = folder::remove_ours(&folder)
            .with_context(|| format!("cannot remove the pages in {}", folder.display()))?;
        if count > 0 {
            removed.push(folder);
        }
    }
    Ok(Uninstalled { removed })
}

/// Returns the folder that the pages were written to.
fn install(settings: &Settings) -> Result<PathBuf> {
    let pages = pages::all()?;
    let write = |folder: PathBuf| match folder::write(&folder, &pages) {
        Ok(()) => Ok(folder),
        Err(error) => Err(error).with_context(|| format!("cannot write to {}", folder.display())),
    };
    write(beside_us(settings)?).or_else(|error| match places::in_home(settings) {
        Some(in_home) => write(in_home),
        None => Err(error),
    })
}

/// Installs the pages if man finds none, or renews those that we wrote earlier. Returns their folder
/// if it did. A failure is only logged, since nobody asked for the pages and `help` works without.
pub fn install_if_needed(project: &Project) -> Option<PathBuf> {
    for folder in places::for_a_guest(&project.settings) {
        match install_as_guest(&folder) {
            Ok(true) => return Some(folder),
            Ok(false) => {}
            Err(error) => log::warn!("no man pages for {}: {error}", folder.display()),
        }
    }
    None
}

/// The folders that `install_if_needed` would try. As there, a failure rules a folder out.
pub fn folders_to_try(project: &Project) -> Vec<PathBuf> {
    let mut folders = places::for_a_guest(&project.settings);
    folders.retain(|folder| matches!(need_in(folder), Ok(Some(_))));
    folders
}

/// Why pages should be written to a folder.
enum Need {
    Missing,
    Outdated,
}

fn need_in(folder: &Path) -> io::Result<Option<Need>> {
    if folder::has_foreign_pages(folder)? {
        return Ok(None);
    }
    let Some(found) = places::page_that_man_finds()? else {
        return Ok(Some(Need::Missing));
    };
    let is_outdated = places::is_same(&found, &folder.join(pages::MAIN))
        && !folder::is_up_to_date(folder, &pages::all()?)?;
    Ok(is_outdated.then_some(Need::Outdated))
}

/// Returns whether pages were written.
fn install_as_guest(folder: &Path) -> io::Result<bool> {
    match need_in(folder)? {
        None => Ok(false),
        Some(Need::Missing) => install_if_man_looks(folder, &pages::all()?),
        Some(Need::Outdated) => folder::write(folder, &pages::all()?).map(|()| true),
    }
}

/// MANPATH, man's configuration or another make of man can keep it from looking in the folder. The
/// sure way to know is to ask it afterwards, and to take back what it does not find.
fn install_if_man_looks(folder: &Path, pages: &[ManPage]) -> io::Result<bool> {
    let new_folders = Vec::from_iter(folder.ancestors().take_while(|it| !it.exists()));
    let had_pages = folder.join(pages::MAIN).exists();
    let found = folder::write(folder, pages).and_then(|()| places::page_that_man_finds());
    let is_found = found.map(|page| page.is_some());
    // Pages that were there before were asked for, with `man --install`.
    if !matches!(is_found, Ok(true)) && !had_pages {
        folder::remove_ours(folder)?;
        for new in new_folders.into_iter().filter(|it| it.exists()) {
            fs::remove_dir(new)?;
        }
    }
    is_found
}
