//! JSON as agent hosts write it.
//!
//! A host may send megabytes of a tool's output, and a tree of small JSON values takes some forty
//! times the bytes of its text. So a caller says what it wants to [`Keep`]. The rest is checked and
//! passed over as it is read, and what is kept has a limit.

mod keep;

use serde::de::DeserializeSeed;
use serde_json::Value;

use crate::base::surrogates;

pub use keep::Keep;

/// Parses JSON that may begin with a byte order mark, or hold half of a surrogate pair.
pub fn parse(text: &str, keep: Keep) -> serde_json::Result<Value> {
    let text = surrogates::mend(text.trim_start_matches('\u{feff}'));
    let mut parser = serde_json::Deserializer::from_str(&text);
    let value = keep::Builder::new(keep, &mut 0).deserialize(&mut parser)?;
    parser.end()?;
    Ok(value)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (json, text) in [
            (r#""cut \ud83d""#, "cut \u{fffd}"),
            (r#""\uDE00 \ud83d\ud83d\ude00""#, "\u{fffd} \u{fffd}😀"),
            (r#""\\ud83d é\n""#, "\\ud83d é\n"),
            ("\u{feff}\"marked\"", "marked"),
        ] {
            assert_eq!(parse(json, Keep::Everything).unwrap(), text);
        }
        assert!(parse(r#""\é \u12é \"#, Keep::Everything).is_err());
    }

    #[test]
    fn everything_is_what_serde_json_reads() {
        let json = r#"{"a": [1, -2, 3.5, true, null, "é\n"], "b": {"c": {}}, "a": []}"#;
        let expected: Value = serde_json::from_str(json).unwrap();
        assert_eq!(parse(json, Keep::Everything).unwrap(), expected);
        assert!(parse("{} {}", Keep::Everything).is_err());
    }

    #[test]
    fn only_what_is_kept_counts_against_the_limit() {
        let many = format!("[{}0]", "0,".repeat(keep::MAX_VALUES));
        let json = format!(r#"{{"id": 7, "result": {many}, "other": {many}}}"#);
        let wanted = Keep::Fields(&[("id", Keep::Everything), ("result", Keep::Presence)]);
        assert_eq!(
            parse(&json, wanted).unwrap(),
            json!({"id": 7, "result": null})
        );
        assert!(parse(&json, Keep::Everything).unwrap_err().is_data());
    }

    #[test]
    fn a_search_sees_each_string_with_its_key() {
        let labelled =
            |key: Option<&str>, text: &str| vec![format!("{}={text}", key.unwrap_or("-"))];
        let json = r#"["a", 1, {"x": ["b", {"y": "c"}, "d"], "z": null}]"#;
        let found = parse(json, Keep::Found(labelled)).unwrap();
        assert_eq!(found, json!(["-=a", "x=b", "y=c", "x=d"]));
    }
}
