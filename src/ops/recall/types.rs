//! `types`: the built-in types of entry, and those that the config adds.

use anyhow::Result;
use serde::Serialize;

use crate::index::Filter;
use crate::model::Kind;
use crate::project::Project;

#[derive(Serialize)]
pub struct Types {
    pub types: Vec<Type>,
}

#[derive(Serialize)]
pub struct Type {
    pub name: Kind,
    pub description: String,
    pub custom: bool,
    /// Project and local entries in force.
    pub count: usize,
}

pub fn types(project: &Project) -> Result<Types> {
    let rows = project.index().list(&Filter::own())?;
    let described = |kind: &Kind, description: &str| Type {
        name: kind.clone(),
        description: description.to_owned(),
        custom: kind.is_custom(),
        count: rows.iter().filter(|row| row.kind == *kind).count(),
    };

    let mut types = Vec::new();
    for kind in &Kind::BUILT_IN {
        types.push(described(kind, kind.description().unwrap_or_default()));
    }
    for custom in &project.config().types {
        if !types.iter().any(|listed| listed.name == custom.kind) {
            types.push(described(&custom.kind, &custom.description));
        }
    }
    Ok(Types { types })
}
