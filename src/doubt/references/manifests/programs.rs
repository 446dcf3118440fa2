//! The programs that a dependency brings. No manifest lists them, so they are told from its name.

use super::Scripts;
use crate::base::text::is_among;

/// The packages of npm and PyPI whose programs are called otherwise.
const KNOWN: &[(&str, &str)] = &[
    ("@angular/cli", "ng"),
    ("@changesets/cli", "changeset"),
    ("@graphql-codegen/cli", "graphql-codegen gql-gen"),
    ("@microsoft/rush", "rush rushx"),
    ("@nestjs/cli", "nest"),
    ("@sveltejs/kit", "svelte-kit"),
    ("@typescript/native-preview", "tsgo"),
    ("@vue/cli-service", "vue-cli-service"),
    ("ansible", "ansible-%"),
    ("aws-cdk", "cdk"),
    ("commitizen", "cz git-cz"),
    ("dependency-cruiser", "depcruise"),
    ("django", "django-admin"),
    ("firebase-tools", "firebase"),
    ("import-linter", "lint-imports"),
    ("jupyterlab", "jupyter jupyter-%"),
    ("mypy", "dmypy stubgen stubtest"),
    ("npm-check-updates", "ncu"),
    ("npm-run-all", "run-p run-s"),
    ("npm-run-all2", "npm-run-all run-p run-s"),
    ("nuxt", "nuxi"),
    ("pip-tools", "pip-compile pip-sync"),
    ("poethepoet", "poe"),
    ("pytest-cov", "coverage pytest"),
    ("sphinx", "sphinx-%"),
    ("storybook", "sb"),
    ("taskipy", "task"),
    ("typescript", "tsc tsserver"),
];
/// These end the names of packages such as `@playwright/test`, and are the names of no programs.
const PARTS: &str = "build check dev docs format lint server start test types";

/// As patterns.
pub fn of(package: &str) -> Vec<String> {
    let package = package.to_lowercase();
    let mut programs = match package.strip_prefix('@').and_then(|it| it.split_once('/')) {
        Some(("types", _)) => Vec::new(),
        Some((scope, name)) if is_among(name, PARTS) => vec![scope],
        Some((scope, name)) => vec![scope, name],
        None => vec![package.as_str()],
    };
    programs.extend(
        programs
            .last()
            .copied()
            .and_then(|it| it.strip_suffix("-cli")),
    );
    let known = KNOWN.iter().filter(|(name, _)| *name == package);
    programs.extend(known.flat_map(|(_, programs)| programs.split(' ')));
    programs.retain(|it| !it.is_empty() && *it != "%");
    programs.into_iter().map(str::to_owned).collect()
}

impl Scripts {
    /// Defines a script of a runner that also runs programs, once the dependencies are allowed.
    /// If it starts a program of its own name, and no dependency is known to bring that, the
    /// command may outlive the script and nothing would show it.
    pub(super) fn define_beside_programs(&mut self, name: &str, command: &str, body: &str) {
        let program = command.split_whitespace().find(|word| !word.contains('='));
        if program.is_some() && program == name.rsplit(':').next() && !self.names(name) {
            self.allow(name);
        } else {
            self.define(name, body);
        }
    }
}
