//! The parts that a build from source may leave out. They are the features in Cargo.toml.

use anyhow::Result;

use super::error::Code;

#[derive(Clone, Copy)]
pub enum Feature {
    Model,
    Mcp,
}

impl Feature {
    pub fn is_built(self) -> bool {
        match self {
            Feature::Model => cfg!(feature = "model"),
            Feature::Mcp => cfg!(feature = "mcp"),
        }
    }

    pub fn require(self) -> Result<()> {
        if self.is_built() {
            Ok(())
        } else {
            Err(self.missing())
        }
    }

    pub fn missing(self) -> anyhow::Error {
        let (part, name) = match self {
            Feature::Model => ("search by meaning", "model"),
            Feature::Mcp => ("the MCP server", "mcp"),
        };
        Code::NotFound.because(
            format!("this git-memory was built without {part}"),
            format!("install a prebuilt package, or build it again with `--features {name}`"),
        )
    }
}
