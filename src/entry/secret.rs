//! Finds credentials in text. The patterns favour precision: a check that cries wolf gets switched off.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

use super::Problem;

const MARKER: &str = "git-memory: allow-secret";
pub const MARKDOWN_MARKER: &str = "<!-- git-memory: allow-secret -->";
pub const YAML_MARKER: &str = "# git-memory: allow-secret";

struct Pattern {
    kind: &'static str,
    /// Lower-case text, one of which any match holds. Most text has none, and no expression is compiled.
    cues: &'static [&'static str],
    /// Its first group is the secret part.
    expression: &'static str,
    /// The shape alone proves little, so the value must also look random.
    needs_entropy: bool,
}

const fn token(kind: &'static str, cues: &'static [&'static str], expression: &'static str) -> Pattern {
    Pattern { kind, cues, expression, needs_entropy: false }
}

const PATTERNS: [Pattern; 19] = [
    token(
        "a private key",
        &["private key"],
        r"(-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----)(?:\s*$|\\n|\s+[A-Za-z0-9+/]{40})",
    ),
    token("an AWS access key", &["akia", "asia"], r"\b(?:AKIA|ASIA)([A-Z0-9]{16})\b"),
    token(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"],
        r"\b(?:gh[pousr]_|github_pat_)(\w{30,})",
    ),
    token("a GitLab token", &["glpat-", "glrt-", "gldt-"], r"\bgl(?:pat|rt|dt)-([\w-]{20,})"),
    token("a Slack token", &["xox", "xapp-"], r"\b(?:xox[abeprs]|xapp)-([0-9][\w-]{18,})"),
    token("a Slack webhook", &["hooks.slack.com"], r"hooks\.slack\.com/services/T\w+/B\w+/(\w{20,})"),
    token("a Stripe key", &["k_live_", "whsec_"], r"\b(?:[sr]k_live|whsec)_([A-Za-z0-9]{20,})"),
    token("an Anthropic or OpenAI key", &["sk-"], r"\bsk-(?:ant|proj|svcacct|admin|or)-([\w-]{30,})"),
    token("an API key", &["sk-"], r"\bsk-([A-Za-z0-9]{32,})"),
    token("a Google key", &["aiza", "gocspx-"], r"\b(?:AIza|GOCSPX-)([\w-]{28,})"),
    token("an npm token", &["npm_"], r"\bnpm_([A-Za-z0-9]{36})"),
    token("a PyPI token", &["pypi-"], r"\bpypi-(Ag[\w-]{48,})"),
    token("a Hugging Face token", &["hf_"], r"\bhf_([A-Za-z0-9]{34,})"),
    token("a SendGrid key", &["sg."], r"\bSG\.([\w-]{22}\.[\w-]{43})"),
    token("an Azure storage key", &["accountkey="], r"AccountKey=([A-Za-z0-9+/]{60,})"),
    token("a JSON web token", &["eyj"], r"\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.([\w-]{20,})"),
    token("a password in a URL", &["://"], r"[a-z]://[\w.%+-]*:([\w.%+=!~*&^-]{8,})@[\w\[]"),
    Pattern {
        kind: "an authorization header",
        cues: &["bearer ", "basic "],
        expression: r"(?:[Bb]earer|: Basic) ([\w.+/=~-]{24,})",
        needs_entropy: true,
    },
    Pattern {
        kind: "a password or key",
        cues: &["passw", "secret", "token", "key"],
        expression: r#"(?i)(?:passw(?:or)?d|secret|token|(?:api|access|private|secret)[_ -]?key)["'`*]*(?: ?(?:[:=]|=>|:=) *| is )["'`]?([\w+/=!@#%^&~-]{12,})(?:["'`,;.)]?(?:\s|$))"#,
        needs_entropy: true,
    },
];

/// What stands in the place of a credential in any output.
pub const REDACTED: &str = "[redacted]";

/// A credential in a text.
#[derive(Debug, PartialEq, Eq)]
pub struct Credential {
    pub kind: &'static str,
    /// The secret part. It never holds a line end.
    pub range: Range<usize>,
    /// The writer marked it as harmless.
    pub allowed: bool,
}

/// The credentials in a text, in order and without overlaps.
pub fn find(text: &str) -> Vec<Credential> {
    let mut found: Vec<Credential> = Vec::new();
    for (start, line) in super::markdown::lines(text) {
        let mut in_line: Vec<_> = find_in_line(line).collect();
        in_line.sort_by_key(|(_, range)| range.start);
        for (kind, range) in in_line {
            let range = start + range.start..start + range.end;
            match found.last_mut() {
                // Two patterns may find the same credential.
                Some(last) if range.start < last.range.end => last.range.end = last.range.end.max(range.end),
                _ => found.push(Credential { kind, range, allowed: line.contains(MARKER) }),
            }
        }
    }
    found
}

/// A problem for each line that holds a credential and no marker. It never repeats the credential.
pub fn scan(text: &str) -> Vec<Problem> {
    let hint = format!(
        "remove it, and revoke it if it was real; if it is harmless, pass --allow-secret or end the line with {MARKDOWN_MARKER}"
    );
    let mut problems: Vec<Problem> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    for credential in find(text).into_iter().filter(|credential| !credential.allowed) {
        line += text[counted..credential.range.start].matches('\n').count();
        counted = credential.range.start;
        if problems.last().is_none_or(|last| last.line != line) {
            problems.push(Problem::error(
                "secret",
                line,
                format!("this line holds {}", credential.kind),
                &hint,
            ));
        }
    }
    problems
}

/// The text with its credentials taken out, the allowed ones too. Every line stays a line.
pub fn redact(text: &str) -> String {
    let mut kept = String::new();
    let mut from = 0;
    for credential in find(text) {
        kept.extend([&text[from..credential.range.start], REDACTED]);
        from = credential.range.end;
    }
    kept + &text[from..]
}

/// The kind and place of each credential in a line.
fn find_in_line(line: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    static COMPILED: [OnceLock<Option<Regex>>; PATTERNS.len()] = [const { OnceLock::new() }; PATTERNS.len()];
    let lower = line.to_ascii_lowercase();
    let cued = PATTERNS
        .iter()
        .zip(&COMPILED)
        .filter(move |(pattern, _)| pattern.cues.iter().any(|cue| lower.contains(cue)));
    cued.flat_map(move |(pattern, compiled)| {
        let regex = compiled.get_or_init(|| Regex::new(&format!("(?-u){}", pattern.expression)).ok());
        let values = regex
            .iter()
            .flat_map(move |regex| regex.captures_iter(line))
            .filter_map(|captures| captures.get(1));
        let is_real = |value: &str| !is_placeholder(value) && (!pattern.needs_entropy || looks_random(value));
        values.filter(move |value| is_real(value.as_str())).map(|value| (pattern.kind, value.range()))
    })
}

fn is_placeholder(value: &str) -> bool {
    const WORDS: [&str; 12] = [
        "example",
        "xxxx",
        "your",
        "placeholder",
        "changeme",
        "redacted",
        "dummy",
        "password",
        "****",
        "secret",
        "postgres",
        "sample",
    ];
    let lower = value.to_ascii_lowercase();
    let mut distinct: Vec<u8> = lower.bytes().collect();
    distinct.sort_unstable();
    distinct.dedup();
    let is_variable =
        value.contains('_') && value.bytes().all(|byte| byte.is_ascii_uppercase() || b"_%".contains(&byte));
    distinct.len() < 5 || is_variable || WORDS.iter().any(|word| lower.contains(word))
}

/// Generated secrets switch between digits and letter cases far more often than names and words do.
fn looks_random(value: &str) -> bool {
    let is_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_uuid = value.len() == 36 && value.matches('-').count() == 4;
    if is_hex && (is_uuid || value.len() == 40 || value.len() == 64) {
        return false;
    }
    let classes: Vec<u8> = value
        .bytes()
        .filter(u8::is_ascii_alphanumeric)
        .map(|byte| u8::from(byte.is_ascii_digit()) + 2 * u8::from(byte.is_ascii_uppercase()))
        .collect();
    let switches = classes.windows(2).filter(|pair| pair[0] != pair[1] && pair != &[2, 0]).count();
    classes.contains(&1) && switches * 4 >= classes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Made up, and joined at run time so that no scanner finds a token in this file.
    const NOISE: &str = "q7Rk2Vw9Zt4Lm8Bn3Xc6Hd1Jf5Gs0PyA2eU7iO4aW9zK3vN8bT6rD1hM5jC0xS7gF2";

    #[test]
    fn every_pattern_finds_its_kind() {
        let lines = [
            format!("-----BEGIN RSA {} KEY-----", "PRIVATE"),
            format!("AKIA{}", NOISE[..16].to_uppercase()),
            format!("ghp_{}", &NOISE[..36]),
            format!("glpat-{}", &NOISE[..20]),
            format!("xoxb-1234-{}", &NOISE[..24]),
            format!("https://hooks.slack.com/services/T01/B02/{}", &NOISE[..24]),
            format!("sk_live_{}", &NOISE[..24]),
            format!("sk-ant-{NOISE}"),
            format!("sk-{}", &NOISE[..48]),
            format!("AIza{}", &NOISE[..35]),
            format!("npm_{}", &NOISE[..36]),
            format!("pypi-Ag{NOISE}"),
            format!("hf_{}", &NOISE[..34]),
            format!("SG.{}.{}", &NOISE[..22], &NOISE[..43]),
            format!("AccountKey={NOISE}"),
            format!("eyJ{0}.eyJ{0}.{0}", &NOISE[..24]),
            format!("postgres://app:{}@db/ledger", &NOISE[..12]),
            format!("Authorization: Bearer {}", &NOISE[..30]),
            format!("DB_PASSWORD=\"{}\"", &NOISE[..14]),
        ];
        assert_eq!(lines.len(), PATTERNS.len());
        for (line, pattern) in lines.iter().zip(&PATTERNS) {
            assert_eq!(find_in_line(line).next().map(|found| found.0), Some(pattern.kind), "{line}");
            assert!(scan(&redact(line)).is_empty());
            assert!(scan(&format!("{line} {MARKDOWN_MARKER}")).is_empty());
        }
    }

    #[test]
    fn every_credential_in_a_line_is_redacted_once() {
        let line = format!("token: ghp_{0} and sk_live_{0}, ghp_{0}.", &NOISE[..36]);
        assert_eq!(redact(&line), "token: [redacted] and sk_live_[redacted], ghp_[redacted].");
    }

    #[test]
    fn ordinary_text_passes() {
        for line in [
            "token: 9fceb02d0ae598e95dc970b74767f19372d61af8",
            "secret = 123e4567-e89b-42d3-a456-426614174000",
            "AKIAIOSFODNN7EXAMPLE and ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "postgres://user:password@localhost and redis://:${REDIS_PASSWORD}@cache",
            "api_key = load_api_key_from_v2_config",
            "token: OAuth2AccessTokenProvider",
            "Files that begin with `-----BEGIN PRIVATE KEY-----` are refused.",
            "the task-queue-for-long-running-background-jobs-v2 is slow",
        ] {
            assert_eq!(find_in_line(line).next(), None, "{line}");
        }
    }
}
