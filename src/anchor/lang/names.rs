//! One spelling for the names of definitions.

/// `db.Store.append` for `db::Store<T>::append`.
pub fn plain(name: &str) -> String {
    compact(&without_type_arguments(name))
}

/// Without quotes and spaces, and with dots between its parts.
pub fn compact(name: &str) -> String {
    name.replace(|c: char| c.is_whitespace() || c == '"' || c == '\'', "")
        .replace("::", ".")
}

/// An anchor with a slash after its `#` reads as a path, unless it is an `operator/`.
pub fn storable(name: &str) -> String {
    if name.contains("operator") {
        name.to_owned()
    } else {
        name.replace('/', "%2F")
    }
}

pub fn without_type_arguments(name: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0usize;
    for c in name.chars() {
        match c {
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
    }
    kept
}

/// The word that names a type: `Store` for `&mut db::Store<T>` and for `[Store; 4]`.
pub fn of_type(written: &str) -> &str {
    let head = written
        .split(['<', '['])
        .find(|part| part.contains(char::is_alphanumeric))
        .unwrap_or_default();
    let without_length = head.split(';').next().unwrap_or_default();
    without_length
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .rfind(|word| !word.is_empty())
        .unwrap_or("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_loses_its_type_arguments_quotes_and_spaces() {
        assert_eq!(plain("db :: Map<K, Vec<V>>::get"), "db.Map.get");
        assert_eq!(plain("'on click'"), "onclick");
    }

    #[test]
    fn a_type_is_named_by_its_last_word_before_any_arguments() {
        for written in ["&mut db::Store<T>", "*Store[T]", "[Store; 4]"] {
            assert_eq!(of_type(written), "Store", "{written}");
        }
        assert_eq!(of_type("()"), "_");
    }
}
