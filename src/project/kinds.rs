//! The types that a user can name in this project.

use anyhow::Result;

use super::Project;
use crate::base::error::Code;
use crate::base::remedy::{Command, remedy};
use crate::base::text::near_matches;
use crate::index::Filter;
use crate::model::{Kind, NamedKind};

impl Project {
    /// The type that a user named, which the config must know.
    pub fn kind(&self, typed: &str) -> Result<NamedKind> {
        match Kind::parse(typed) {
            Some(named) if self.config().knows(&named.kind) => Ok(named),
            _ => Err(self.unknown_kind(typed)),
        }
    }

    /// Adds a type to those that a filter takes. One that the config lacks will do if entries have
    /// it.
    pub fn filter_by_kind(&self, filter: &mut Filter, typed: &str) -> Result<()> {
        let named = Kind::parse(typed).ok_or_else(|| self.unknown_kind(typed))?;
        if !self.config().knows(&named.kind) {
            let of_kind = Filter {
                all: true,
                ..Filter::kind(named.kind.clone())
            };
            if self.index().list(&of_kind)?.is_empty() {
                return Err(self.unknown_kind(typed));
            }
        }
        filter.kinds.push(named);
        Ok(())
    }

    fn unknown_kind(&self, typed: &str) -> anyhow::Error {
        let built_in = Kind::BUILT_IN;
        let custom = self.config().types.iter().map(|custom| &custom.kind);
        let names = built_in.iter().chain(custom).map(Kind::name);
        let guess = match near_matches(typed, names).first() {
            Some(name) => format!("did you mean `{name}`? "),
            None => String::new(),
        };
        Code::Invalid.because(
            format!("`{typed}` is not a type"),
            remedy![
                guess,
                Command::memory("types"),
                " lists them, and .memory/config.yaml adds more"
            ],
        )
    }
}
