//! Where a text's relative links lead.

/// The path from the root that a link in the file at `from` leads to. `None` for an address, for a
/// place in the same file, and for what is outside the root.
pub fn linked_path(from: &str, destination: &str) -> Option<String> {
    let path = destination.split(['#', '?']).next()?;
    let has_scheme = path.split('/').next()?.contains(':');
    if path.is_empty() || has_scheme || path.starts_with("//") {
        return None;
    }
    resolved(from, &percent_decoded(path))
}

fn resolved(from: &str, path: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    if path.starts_with('/') {
        parts.clear();
    }
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

fn percent_decoded(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let code = part.get(..2).and_then(|it| u8::from_str_radix(it, 16).ok());
        bytes.push(code.unwrap_or(b'%'));
        bytes.extend(part[code.map_or(0, |_| 2)..].bytes());
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
