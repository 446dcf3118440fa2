//! Tells what a project is built with from its marker files.

use std::path::Path;

/// A marker that begins with `*` is an ending.
const MARKERS: [(&str, &str); 24] = [
    ("Cargo.toml", "Rust"),
    ("go.mod", "Go"),
    ("pyproject.toml", "Python"),
    ("setup.py", "Python"),
    ("requirements.txt", "Python"),
    ("tsconfig.json", "TypeScript"),
    ("package.json", "Node.js"),
    ("deno.json", "Deno"),
    ("pom.xml", "Maven"),
    ("build.gradle", "Gradle"),
    ("build.gradle.kts", "Gradle"),
    ("Gemfile", "Ruby"),
    ("composer.json", "PHP"),
    ("mix.exs", "Elixir"),
    ("Package.swift", "Swift"),
    ("pubspec.yaml", "Dart"),
    ("*.sln", ".NET"),
    ("*.csproj", ".NET"),
    ("CMakeLists.txt", "CMake"),
    ("meson.build", "Meson"),
    ("build.zig", "Zig"),
    ("flake.nix", "Nix"),
    ("*.tf", "Terraform"),
    ("Dockerfile", "Docker"),
];

pub fn stack(folder: &Path) -> Vec<&'static str> {
    let listing = folder.read_dir().into_iter().flatten().flatten();
    let names: Vec<String> = listing
        .map(|item| item.file_name().to_string_lossy().into_owned())
        .collect();
    let is_there = |marker: &str| {
        names.iter().any(|name| {
            marker
                .strip_prefix('*')
                .map_or(name == marker, |end| name.ends_with(end))
        })
    };
    let mut found: Vec<&str> = MARKERS
        .iter()
        .filter(|marker| is_there(marker.0))
        .map(|marker| marker.1)
        .collect();
    found.dedup();
    found
}
