//! Labels such as `M2-T3`, which people type in place of an id.

/// `M2-T` and 3.
pub fn split(label: &str) -> Option<(&str, u64)> {
    let prefix = label.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((prefix, label[prefix.len()..].parse::<u32>().ok()?.into()))
}
