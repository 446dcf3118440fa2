//! The page that `browse` writes: one file with its styles, its script and its data.
//!
//! The script makes every element itself and never parses HTML, so what people wrote stays text. The
//! content security policy backs that up: it admits this script and these styles by their hashes,
//! and no request at all.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use crate::ops::browse::Site;

/// Every page has this near its top.
pub const MARK: &str = r#"<meta name="generator" content="git-memory">"#;

macro_rules! sources {
    ($($name:literal),* $(,)?) => {
        [$(include_str!(concat!("../../../templates/page/", $name))),*]
    };
}

/// Each comes after those that it imports.
const SCRIPTS: [&str; 17] = sources![
    "dom.js",
    "words.js",
    "memory.js",
    "route.js",
    "code.js",
    "text.js",
    "parts.js",
    "search.js",
    "treemap.js",
    "screens/overview.js",
    "screens/entries.js",
    "screens/entry.js",
    "screens/guide.js",
    "screens/map.js",
    "screens/timeline.js",
    "screens/plan.js",
    "main.js",
];
const STYLES: [&str; 5] = sources![
    "styles/theme.css",
    "styles/frame.css",
    "styles/parts.css",
    "styles/screens.css",
    "styles/print.css",
];

pub fn html(site: &Site) -> Result<String> {
    let script: String = SCRIPTS.into_iter().map(without_imports).collect();
    let styles = STYLES.concat();
    let policy = format!(
        "default-src 'none'; script-src '{}'; style-src '{}'; img-src data:; base-uri 'none'; \
         form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
        hash(&script),
        hash(&styles)
    );
    // Without a `<`, nothing in the data can end its element.
    let data = serde_json::to_string(site)?.replace('<', "\\u003c");
    let title = site.name.replace('&', "&amp;").replace('<', "&lt;");
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
{MARK}
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>{title}: memory</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>{styles}</style>
</head>
<body>
<noscript><p>This page needs JavaScript. If you see it in a preview, save it and open it in a browser.</p></noscript>
<script type="application/json" id="site">{data}</script>
<script type="module">{script}</script>
</body>
</html>
"#,
        icon = BASE64_STANDARD.encode(sources!["icon.svg"][0]),
    ))
}

/// A page on `file://` can import nothing, so the modules become one. Their names must all differ.
fn without_imports(module: &str) -> String {
    let mut kept = String::new();
    let mut is_in_import = false;
    for line in module.split_inclusive('\n') {
        is_in_import |= line.starts_with("import ");
        if !is_in_import {
            kept += line.strip_prefix("export ").unwrap_or(line);
        }
        is_in_import &= !line.ends_with(";\n");
    }
    kept
}

fn hash(source: &str) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(source)))
}
