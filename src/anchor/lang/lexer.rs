//! Splits code into words, literals and signs, with no grammar. It cannot fail: a quote that is
//! never closed is just a sign.
//!
//! Fingerprints of code that does not parse are made of these tokens, so they must not change.

/// A search for the end of a comment or a string may read the rest of the file. After this many
/// have found nothing, no more are made.
const MAX_VAIN_SEARCHES: usize = 50;
const MAX_REGEX_BYTES: usize = 500;

const DIRECTIVES: [&str; 18] = [
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "elseif",
    "else",
    "endif",
    "define",
    "undef",
    "include",
    "import",
    "pragma",
    "region",
    "endregion",
    "nullable",
    "error",
    "warning",
    "line",
];
const CONFLICT_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// What little has to be known of a language to find its definitions without parsing it.
#[derive(Clone, Copy)]
pub struct Lexicon {
    pub blocks: Blocks,
    pub line_comments: &'static [&'static str],
    pub block_comment: Option<(&'static str, &'static str)>,
    /// Quotes whose strings may have several lines. Other strings end with their line.
    pub long_quotes: &'static [&'static str],
    /// As `long_quotes`, with no escapes.
    pub raw_quotes: &'static [&'static str],
    /// The sign that begins a heredoc.
    pub heredoc: Option<&'static str>,
    /// What must stand before any code.
    pub opening_tag: &'static str,
    /// Lines such as `#if`.
    pub has_directives: bool,
    /// A word in capitals may stand for any code.
    pub has_macros: bool,
    /// As in `&'a str`.
    pub has_lifetimes: bool,
    pub has_regex_literals: bool,
    /// `#` begins a comment only as a word of its own, and a string may hold commands with strings.
    pub is_shell: bool,
}

/// How a language shows where its statements and blocks end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blocks {
    BracesAndSemicolons,
    BracesAndLines,
    Indented,
    /// With the word `end`.
    UpToEnd,
}

impl Lexicon {
    pub const BRACES: Lexicon = Lexicon {
        blocks: Blocks::BracesAndSemicolons,
        line_comments: &["//"],
        block_comment: Some(("/*", "*/")),
        long_quotes: &[],
        raw_quotes: &[],
        heredoc: None,
        opening_tag: "",
        has_directives: false,
        has_macros: false,
        has_lifetimes: false,
        has_regex_literals: false,
        is_shell: false,
    };
    pub const SCRIPT: Lexicon = Lexicon {
        line_comments: &["#"],
        block_comment: None,
        ..Lexicon::BRACES
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    Literal,
    Sign,
    /// A whole line of the preprocessor, or a marker of a merge conflict.
    Directive,
}

#[derive(Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// In bytes.
    pub start: usize,
    /// Counted from 1.
    pub line: usize,
    /// Of its line.
    pub indent: usize,
    pub begins_line: bool,
    pub follows_blank_line: bool,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn last_line(&self) -> usize {
        self.line + self.text.matches('\n').count()
    }

    /// `if` for `# if`. A merge conflict has branches too, and its markers are named for those.
    pub fn directive(&self) -> Option<&'a str> {
        if self.kind != Kind::Directive {
            return None;
        }
        Some(match self.text.as_bytes()[0] {
            b'<' => "if",
            b'|' | b'=' => "else",
            b'>' => "endif",
            _ => leading_word(self.text[1..].trim_start()),
        })
    }
}

pub fn tokens<'a>(lexicon: &Lexicon, source: &'a str) -> Vec<Token<'a>> {
    let lexer = read(lexicon, source, Strings::AsTheLanguageSays);
    if lexer.has_open_string {
        // A quote is missing somewhere, and all that follows it was read inside out.
        read(lexicon, source, Strings::EndWithTheirLine).tokens
    } else {
        lexer.tokens
    }
}

#[derive(PartialEq, Eq)]
enum Strings {
    AsTheLanguageSays,
    EndWithTheirLine,
}

fn read<'a, 'l>(lexicon: &'l Lexicon, source: &'a str, strings: Strings) -> Lexer<'a, 'l> {
    let mut lexer = Lexer {
        lexicon,
        source,
        strings,
        has_open_string: false,
        at: 0,
        line: 1,
        indent: indent_of(source),
        begins_line: true,
        follows_blank_line: false,
        heredoc_ends: Vec::new(),
        vain_searches: 0,
        tokens: Vec::new(),
    };
    while lexer.at < source.len() {
        lexer.step();
    }
    lexer
}

struct Lexer<'a, 'l> {
    lexicon: &'l Lexicon,
    source: &'a str,
    strings: Strings,
    has_open_string: bool,
    at: usize,
    // What the next token will have.
    line: usize,
    indent: usize,
    begins_line: bool,
    follows_blank_line: bool,
    /// Of the heredocs that begin on the next line.
    heredoc_ends: Vec<&'a str>,
    vain_searches: usize,
    tokens: Vec<Token<'a>>,
}

impl<'a> Lexer<'a, '_> {
    fn step(&mut self) {
        let rest = &self.source[self.at..];
        let first = rest.chars().next().unwrap_or_default();
        if first == '\n' {
            self.end_line();
        } else if first.is_whitespace() {
            self.at += first.len_utf8();
        } else if rest.starts_with("\\\n") {
            self.skip(2);
        } else if let Some(length) = self.directive(rest) {
            self.push(Kind::Directive, length);
        } else if let Some(length) = self.comment(rest) {
            self.skip(length);
        } else if let Some(length) = self.literal(rest) {
            self.push(Kind::Literal, length);
        } else if is_word_letter(first) {
            self.push(Kind::Word, word_length(rest));
        } else {
            self.note_heredoc(rest);
            self.push(Kind::Sign, sign_length(rest, first));
        }
    }

    fn end_line(&mut self) {
        for end in std::mem::take(&mut self.heredoc_ends) {
            if let Some(length) = self.search(|rest| heredoc_length(rest, end)) {
                self.push(Kind::Literal, length);
            }
        }
        if self.at < self.source.len() {
            self.skip(1);
        }
        let rest = &self.source[self.at..];
        self.indent = indent_of(rest);
        self.begins_line = true;
        self.follows_blank_line |= rest[self.indent..].starts_with('\n');
    }

    fn skip(&mut self, length: usize) {
        self.line += self.source[self.at..self.at + length].matches('\n').count();
        self.at += length;
    }

    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token {
            text: &self.source[self.at..self.at + length],
            kind,
            start: self.at,
            line: self.line,
            indent: self.indent,
            begins_line: std::mem::take(&mut self.begins_line),
            follows_blank_line: std::mem::take(&mut self.follows_blank_line),
        });
        self.skip(length);
    }

    fn search(&mut self, length_in: impl FnOnce(&'a str) -> Option<usize>) -> Option<usize> {
        if self.vain_searches > MAX_VAIN_SEARCHES {
            return None;
        }
        let length = length_in(&self.source[self.at..]);
        self.vain_searches += usize::from(length.is_none());
        length
    }

    fn directive(&self, rest: &str) -> Option<usize> {
        if !self.begins_line {
            return None;
        }
        if self.indent == 0
            && CONFLICT_MARKERS
                .iter()
                .any(|marker| rest.starts_with(marker))
        {
            return Some(line_length(rest));
        }
        let name = leading_word(rest.strip_prefix('#')?.trim_start_matches([' ', '\t']));
        if !self.lexicon.has_directives || !DIRECTIVES.contains(&name) {
            return None;
        }
        // A backslash carries it on to the next line, and so does an open comment.
        let (mut length, mut in_comment) = (0, false);
        loop {
            let line = &rest[length..length + line_length(&rest[length..])];
            length += line.len();
            let opened = line
                .rfind("/*")
                .filter(|&at| line[..at].matches('"').count().is_multiple_of(2));
            if opened.is_some() || line.contains("*/") {
                in_comment = opened > line.rfind("*/") && !line.contains("//");
            }
            if length == rest.len() || !in_comment && !line.ends_with('\\') {
                return Some(length);
            }
            length += 1;
        }
    }

    fn comment(&mut self, rest: &str) -> Option<usize> {
        let lexicon = self.lexicon;
        if lexicon
            .line_comments
            .iter()
            .any(|sign| rest.starts_with(sign))
        {
            let is_inside_a_word = self.source[..self.at].ends_with(|c: char| !c.is_whitespace());
            let is_php_attribute = !lexicon.opening_tag.is_empty() && rest.starts_with("#[");
            let may_be_code = lexicon.is_shell || rest.starts_with("#{");
            let is_code = may_be_code && is_inside_a_word || is_php_attribute;
            return (!is_code).then(|| line_length(rest));
        }
        let (open, close) = lexicon.block_comment?;
        if !rest.starts_with(open) {
            return None;
        }
        self.search(|rest| length_up_to(rest, open.len(), close))
    }

    fn literal(&mut self, rest: &str) -> Option<usize> {
        let lexicon = self.lexicon;
        let opening =
            |quotes: &[&'static str]| quotes.iter().copied().find(|quote| rest.starts_with(quote));
        let long_quote = opening(lexicon.raw_quotes).or(opening(lexicon.long_quotes));
        let ends_with_line =
            self.strings == Strings::EndWithTheirLine && matches!(long_quote, Some("\"" | "'"));
        if let Some((opening, closing)) = raw_string_ends(lexicon, rest) {
            self.search(|rest| length_up_to(rest, opening, &closing))
        } else if let Some(quote) = long_quote.filter(|_| !ends_with_line) {
            let length = self.search(|rest| long_string_length(lexicon, rest, quote));
            self.has_open_string |= length.is_none();
            length
        } else if let Some(quote) = opening(&["\"", "'"]) {
            let is_character = rest[1..].starts_with('\\') || rest.chars().nth(2) == Some('\'');
            if lexicon.has_lifetimes && !is_character {
                return None;
            }
            quoted_length(rest, quote, |(_, byte)| byte == b'\n')
        } else if lexicon.has_regex_literals && rest.starts_with('/') && self.expects_a_value() {
            quoted_length(rest, "/", |(at, byte)| {
                byte == b'\n' || at > MAX_REGEX_BYTES
            })
        } else {
            None
        }
    }

    /// If not, a slash divides, or closes an element of JSX.
    fn expects_a_value(&self) -> bool {
        self.tokens.last().is_none_or(|last| match last.kind {
            Kind::Sign => !matches!(last.text, ")" | "]" | "}" | "<"),
            _ => matches!(last.text, "return" | "when" | "if" | "unless"),
        })
    }

    fn note_heredoc(&mut self, rest: &'a str) {
        let Some(after) = self
            .lexicon
            .heredoc
            .and_then(|sign| rest.strip_prefix(sign))
        else {
            return;
        };
        let mut after = after.trim_start_matches(['-', '~']);
        if self.lexicon.blocks != Blocks::UpToEnd {
            after = after.trim_start_matches([' ', '\\']);
        }
        let end = leading_word(after.trim_start_matches(['"', '\'']));
        // The shell's `<<<` gives a word, and no lines.
        if end.starts_with(char::is_alphabetic) && !self.source[..self.at].ends_with('<') {
            self.heredoc_ends.push(end);
        }
    }
}

fn is_word_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn leading_word(text: &str) -> &str {
    &text[..text.find(|c| !is_word_letter(c)).unwrap_or(text.len())]
}

/// C++ parts the digits of a number with apostrophes.
fn word_length(rest: &str) -> usize {
    let mut length = leading_word(rest).len();
    while rest.starts_with(|c: char| c.is_ascii_digit())
        && let Some(after) = rest[length..].strip_prefix('\'')
        && after.starts_with(|c: char| c.is_ascii_hexdigit())
    {
        length += 1 + leading_word(after).len();
    }
    length
}

fn sign_length(rest: &str, first: char) -> usize {
    let is_escape = first == '\\' && rest[1..].starts_with(|c: char| c.is_ascii_punctuation());
    if is_escape || ["::", "->", "=>"].iter().any(|sign| rest.starts_with(sign)) {
        2
    } else {
        first.len_utf8()
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

fn length_up_to(rest: &str, from: usize, closing: &str) -> Option<usize> {
    Some(from + rest[from..].find(closing)? + closing.len())
}

/// The length of what opens a raw string of C++, Rust, C# or Swift, and what will close it.
fn raw_string_ends(lexicon: &Lexicon, rest: &str) -> Option<(usize, String)> {
    if lexicon.has_macros {
        let after = rest.strip_prefix("R\"")?;
        let delimiter = after.find(|c| !is_word_letter(c))?;
        let is_opened = after[delimiter..].starts_with('(');
        return is_opened.then(|| (delimiter + 3, format!("){}\"", &after[..delimiter])));
    }
    let after = if lexicon.has_lifetimes {
        rest.strip_prefix('r')?
    } else if lexicon.has_directives && (rest.starts_with("@\"") || rest.starts_with("#\"")) {
        rest.trim_start_matches('@')
    } else {
        return None;
    };
    let quoted = after.trim_start_matches('#');
    let hashes = &after[..after.len() - quoted.len()];
    let opening = rest.len() - quoted.len() + 1;
    quoted
        .starts_with('"')
        .then(|| (opening, format!("\"{hashes}")))
}

/// `gives_up` is asked of each byte that is not escaped, with its position.
fn quoted_length(rest: &str, quote: &str, gives_up: impl Fn((usize, u8)) -> bool) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut at = quote.len();
    while at < bytes.len() && !gives_up((at, bytes[at])) {
        if bytes[at..].starts_with(quote.as_bytes()) {
            return Some(at + quote.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    None
}

fn long_string_length(lexicon: &Lexicon, rest: &str, quote: &str) -> Option<usize> {
    if lexicon.raw_quotes.contains(&quote) {
        length_up_to(rest, quote.len(), quote)
    } else if lexicon.is_shell {
        shell_string_length(rest)
    } else {
        quoted_length(rest, quote, |_| false)
    }
}

/// As in `"$(echo "it's")"`.
fn shell_string_length(rest: &str) -> Option<usize> {
    let bytes = rest.as_bytes();
    let mut awaited = vec![b'"'];
    let mut at = 1;
    while let Some(&closing) = awaited.last() {
        match (*bytes.get(at)?, closing) {
            (byte, _) if byte == closing => drop(awaited.pop()),
            (_, b'\'') => {}
            (b'\\', _) => at += 1,
            (b'(', _) if closing == b')' || bytes[at - 1] == b'$' => awaited.push(b')'),
            (quote @ (b'"' | b'\''), b')') => awaited.push(quote),
            _ => {}
        }
        at += 1;
    }
    Some(at)
}

/// From the line end before a heredoc's text to the end of the word that closes it.
fn heredoc_length(rest: &str, end: &str) -> Option<usize> {
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        let after = line.trim_start().strip_prefix(end);
        if let Some(after) =
            after.filter(|after| after.trim_matches([';', ',', ')', '\n']).is_empty())
        {
            return Some(length + line.len() - after.len());
        }
        length += line.len();
    }
    None
}

#[cfg(test)]
mod tests {
    use crate::anchor::lang::Language;

    fn texts<'a>(file: &str, source: &'a str) -> Vec<&'a str> {
        let lexicon = Language::of(file).unwrap().rules().lexicon();
        let tokens = super::tokens(&lexicon, source);
        tokens.iter().map(|token| token.text).collect()
    }

    #[test]
    fn a_brace_in_a_string_or_a_comment_is_no_sign() {
        for (file, source) in [
            (
                "a.cc",
                "R\"x(\n{)\")x\" '{' 1'000 /* { */ // {\n#define A { \\\n {\n",
            ),
            ("a.rs", "r#\"\"{\"# &'a '{' \"\n{\""),
            ("a.cs", "@\"\\\" \"{\" \"\"\"\n{\"\"\""),
            ("a.js", "a = /{/; `\n{`"),
            ("a.php", "# {\n$a = <<<'A'\n{\n  A;\n"),
            ("a.rb", "a(<<~A)\n  {\nA\n=begin\n{\n=end\n"),
            ("a.sh", "echo \"$(echo \"it's {\")\" \\{ '\\' # {\n"),
        ] {
            assert!(!texts(file, source).contains(&"{"), "{file}");
            let with_brace = format!("{source}\n{{");
            assert_eq!(texts(file, &with_brace).last(), Some(&"{"), "{file}");
        }
    }

    #[test]
    fn what_is_never_closed_hides_nothing() {
        assert_eq!(texts("a.c", "\"a\n/* b"), ["\"", "a", "/", "*", "b"]);
    }
}
