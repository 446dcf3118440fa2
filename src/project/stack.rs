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

/// A folder that cannot be listed shows no markers, and so nothing is claimed of it.
pub fn stack(folder: &Path) -> Vec<&'static str> {
    let names = match file_names(folder) {
        Ok(names) => names,
        Err(error) => {
            log::warn!("cannot list {}: {error}", folder.display());
            return Vec::new();
        }
    };
    let mut found = Vec::new();
    for (marker, built_with) in MARKERS {
        let is_marker = |name: &String| match marker.strip_prefix('*') {
            Some(ending) => name.ends_with(ending),
            None => name == marker,
        };
        if names.iter().any(is_marker) && !found.contains(&built_with) {
            found.push(built_with);
        }
    }
    found
}

fn file_names(folder: &Path) -> std::io::Result<Vec<String>> {
    let mut names = Vec::new();
    for item in folder.read_dir()? {
        names.push(item?.file_name().to_string_lossy().into_owned());
    }
    Ok(names)
}
