//! Where the sentences of a paragraph end.

const ABBREVIATIONS: [&str; 4] = ["e.g.", "i.e.", "vs.", "etc."];

/// Takes a paragraph on one line. No sentence ends inside a code span.
pub fn sentences_of(paragraph: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let (mut start, mut in_code) = (0, false);
    for (at, c) in paragraph.char_indices() {
        in_code ^= c == '`';
        let sentence = &paragraph[start..at];
        if c == ' '
            && !in_code
            && sentence.ends_with(['.', '!', '?'])
            && !ABBREVIATIONS.iter().any(|short| sentence.ends_with(short))
        {
            sentences.push(sentence);
            start = at + 1;
        }
    }
    sentences.extend(Some(&paragraph[start..]).filter(|rest| !rest.is_empty()));
    sentences
}
