//! One spelling for strings, numbers and unparsed code.

/// What becomes of the line after a backslash that ends a line in a string.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ContinuedLine {
    KeepsIndentation,
    LosesIndentation,
}

/// The letters before a string's opening quote, and the rest.
pub fn split_prefix(literal: &str) -> (&str, &str) {
    let quoted = literal.trim_start_matches(char::is_alphanumeric);
    literal.split_at(literal.len() - quoted.len())
}

/// Three if the string opens with one of these triple quotes, and else one.
pub fn quote_count(literal: &str, triples: &[&str]) -> usize {
    let (_, quoted) = split_prefix(literal);
    let is_triple = quoted.len() >= 6 && triples.iter().any(|triple| quoted.starts_with(triple));
    if is_triple { 3 } else { 1 }
}

/// Without the backslashes before quotes and line ends, which depend on how a string is written.
pub fn unescaped(content: &str, continued_line: ContinuedLine) -> String {
    let mut plain = String::new();
    let mut characters = content.chars().peekable();
    while let Some(c) = characters.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        match characters.next() {
            Some(quote @ ('"' | '\'')) => plain.push(quote),
            Some('\n') if continued_line == ContinuedLine::KeepsIndentation => {}
            Some('\n') => while characters.next_if(|c| c.is_whitespace()).is_some() {},
            escaped => {
                plain.push('\\');
                plain.extend(escaped);
            }
        }
    }
    plain
}

/// The text between single quotes that know no escapes but `\'` and `\\`, as `unescaped` gives it
/// for the same string in double quotes.
pub fn single_quoted(content: &str) -> String {
    let pieces = content.split("\\\\");
    let plain = pieces.map(|piece| piece.replace("\\'", "'").replace('\\', "\\\\"));
    plain.collect::<Vec<_>>().join("\\\\")
}

/// The text between double quotes, as `single_quoted` gives it for the same string. A backslash
/// makes plain text of one of the `signs`, begins a code such as `\n` with one of the `codes`, and
/// before anything else stands for itself.
pub fn double_quoted(content: &str, signs: &str, codes: &str) -> String {
    let mut plain = String::new();
    let mut characters = content.chars();
    while let Some(c) = characters.next() {
        if c != '\\' {
            plain.push(c);
            continue;
        }
        match characters.next() {
            Some(sign) if signs.contains(sign) => plain.push(sign),
            Some(code) if code == '\\' || codes.contains(code) => plain.extend(['\\', code]),
            other => {
                plain.push_str("\\\\");
                plain.extend(other);
            }
        }
    }
    plain
}

/// A string of several lines, each without the indentation of the last, which closes it.
pub fn without_indent_of_end(text: &str) -> String {
    let end = text.rsplit('\n').next().unwrap_or_default();
    let indent = &end[..end.len() - end.trim_start().len()];
    let lines = text.split('\n').map(|line| {
        // A blank line need not be indented.
        line.strip_prefix(indent).unwrap_or(line.trim_start())
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A text of several lines without the indentation that those after the first have in common. The
/// last may hold only the end of the string, and is indented as its writer likes.
pub fn unindented(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let [first, middle @ .., last] = &lines[..] else {
        return text.to_owned();
    };
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let with_text = middle.iter().filter(|line| !line.trim().is_empty());
    let common = with_text.map(|line| indent(line)).min().unwrap_or(0);
    let mut kept = vec![first.trim_start()];
    kept.extend(middle.iter().map(|line| &line[common.min(indent(line))..]));
    kept.push(last.trim_start());
    kept.join("\n")
}

/// `1.50` and `1.5` are the same, and so are `0XFF` and `0xff`.
pub fn number(text: &str) -> String {
    let lower = text.to_lowercase();
    match lower.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|byte| byte.is_ascii_digit()) => {
            let whole = whole.trim_start_matches('0');
            let fraction = fraction.trim_end_matches('0');
            format!("{whole}.{fraction}")
        }
        _ => lower,
    }
}

/// Code with only the spaces that part two words or stand in a string.
pub fn without_layout(code: &str) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut kept = String::new();
    let mut in_string = false;
    let mut follows_space = false;
    for c in code.replace("\\\n", "").chars() {
        if c.is_whitespace() && !in_string {
            follows_space = true;
            continue;
        }
        if follows_space && is_word(c) && kept.ends_with(is_word) {
            kept.push(' ');
        }
        follows_space = false;
        if c == '"' && !kept.ends_with('\\') {
            in_string = !in_string;
        }
        kept.push(c);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_escapes_that_depend_on_quoting_and_layout_go() {
        let keeps = |content| unescaped(content, ContinuedLine::KeepsIndentation);
        assert_eq!(keeps(r#"it\'s \"so\"\n\\"#), r#"it's "so"\n\\"#);
        assert_eq!(keeps("a\\\n  b\\"), "a  b\\");
        assert_eq!(unescaped("a\\\n  b", ContinuedLine::LosesIndentation), "ab");
    }

    #[test]
    fn a_backslash_in_single_quotes_is_no_escape() {
        assert_eq!(single_quoted(r"it\'s \n \\"), r"it's \\n \\");
    }

    #[test]
    fn only_the_common_indentation_of_a_long_string_goes() {
        assert_eq!(unindented("<<A\n    a\n\n      b\n  A"), "<<A\na\n\n  b\nA");
    }

    #[test]
    fn numbers_differ_by_value_and_type() {
        assert_eq!(number("0.50"), number(".5"));
        assert_eq!(number("0XFF"), number("0xff"));
        assert_ne!(number("10"), number("10.0"));
        assert_ne!(number("1.0e10"), number("1.0e1"));
    }

    #[test]
    fn unparsed_code_keeps_the_spaces_that_matter() {
        assert_eq!(
            without_layout("return  f( a , \\\n \"x  y\" )"),
            "return f(a,\"x  y\")"
        );
    }
}
