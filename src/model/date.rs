//! Dates as people and other tools spell them.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, SecondsFormat, TimeDelta, Utc};
use regex::Regex;

pub(super) const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Words that may stand in a date, and say nothing more.
const FILLERS: [&str; 8] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "of",
];

#[derive(Debug, PartialEq, Eq)]
pub enum DateError {
    /// Day and month could be either way round.
    Ambiguous,
    Unknown,
}

impl DateError {
    pub fn describe(&self, text: &str) -> String {
        match self {
            Self::Ambiguous => {
                format!("the date `{text}` is ambiguous: day or month could come first")
            }
            Self::Unknown => format!("`{text}` is not a date"),
        }
    }
}

pub const HINT: &str = "write it as YYYY-MM-DD";

pub fn timestamp(time: DateTime<Utc>) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

pub fn day(time: DateTime<Utc>) -> String {
    time.format("%Y-%m-%d").to_string()
}

/// A time with no zone is UTC, so that every machine reads the same moment.
pub fn parse(text: &str) -> Result<DateTime<Utc>, DateError> {
    const AS_IN_GIT_LOG: &str = "%a %b %e %H:%M:%S %Y %z";
    let text = text.trim();
    let standard = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_rfc2822(text))
        .or_else(|_| DateTime::parse_from_str(text, AS_IN_GIT_LOG));
    if let Ok(time) = standard {
        return Ok(time.to_utc());
    }
    let Some(colon) = text.find(':') else {
        return Ok(calendar_date(text)?.and_time(NaiveTime::MIN).and_utc());
    };
    let before_hour = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let clock = Clock::parse(&text[before_hour.len()..]).ok_or(DateError::Unknown)?;
    let date = before_hour
        .trim_end_matches(['T', ' ', ','])
        .trim_end_matches(" at");
    Ok(calendar_date(date)?.and_time(clock.time).and_utc() - clock.ahead_of_utc)
}

/// As `parse`, for a value that may have a remark beside its date: "2026-03-24 (revised)".
pub fn parse_within(text: &str) -> Result<DateTime<Utc>, DateError> {
    let whole = parse(text);
    if whole != Err(DateError::Unknown) {
        return whole;
    }
    parse(find(text).ok_or(DateError::Unknown)?.written)
}

/// Something in a text that is shaped like a date.
pub struct Found<'a> {
    pub written: &'a str,
    /// Its place, with any brackets around it.
    pub range: Range<usize>,
}

/// The first date in a text, with its time of day if it has one.
pub fn find(text: &str) -> Option<Found<'_>> {
    static PATTERN: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
        let month = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?";
        let ordinal = "[0-9]{1,2}(?:st|nd|rd|th)?";
        let day = [
            "[0-9]{4}[-/.年][0-9]{1,2}[-/.月][0-9]{1,2}日?",
            "[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}",
            r"^(?:19|20)[0-9]{6}\b",
            &format!("{month} {ordinal},? [0-9]{{4}}"),
            &format!("{ordinal}[ -]{month}[ -][0-9]{{4}}"),
        ]
        .join("|");
        let time = "[ T][0-9]{1,2}:[0-9]{2}(?::[0-9.]+)?(?:Z|[+-][0-9:]{4,5})?";
        Regex::new(&format!(r"(?i)[\[(]?((?:{day})(?:{time})?)[\])]?"))
    });
    // The pattern is fixed, and the tests below show that it compiles.
    let captures = PATTERN.as_ref().ok()?.captures(text)?;
    Some(Found {
        written: captures.get(1)?.as_str(),
        range: captures.get(0)?.range(),
    })
}

/// A date, or a span back from `now`: "yesterday", "3 days ago", "2.weeks", "6m".
pub fn parse_since(text: &str, now: DateTime<Utc>) -> Result<DateTime<Utc>, DateError> {
    let lower = text.trim().to_lowercase();
    let midnight = now.date_naive().and_time(NaiveTime::MIN).and_utc();
    match lower.as_str() {
        "today" => return Ok(midnight),
        "yesterday" => return Ok(midnight - TimeDelta::days(1)),
        _ => {}
    }
    let after_number = lower.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &lower[..lower.len() - after_number.len()];
    let unit = after_number
        .trim_end_matches("ago")
        .trim_matches([' ', '.'])
        .trim_end_matches('s');
    let hours = match unit {
        "h" | "hour" => 1,
        "d" | "day" => 24,
        "w" | "week" => 24 * 7,
        "m" | "month" => 24 * 30,
        "y" | "year" => 24 * 365,
        _ => return parse(text),
    };
    let number: u16 = number.parse().map_err(|_| DateError::Unknown)?;
    now.checked_sub_signed(TimeDelta::hours(hours * i64::from(number)))
        .ok_or(DateError::Unknown)
}

/// A time of day in some zone.
struct Clock {
    time: NaiveTime,
    ahead_of_utc: TimeDelta,
}

impl Clock {
    fn parse(text: &str) -> Option<Clock> {
        let text = text
            .to_uppercase()
            .replace("UTC", "")
            .replace("GMT", "")
            .replace(['Z', ' ', '\u{202f}'], "");
        let (time, zone) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let time = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p"]
            .iter()
            .find_map(|format| NaiveTime::parse_from_str(time, format).ok())?;
        let ahead_of_utc = match zone.split_at_checked(1) {
            None => TimeDelta::zero(),
            Some(("-", offset)) => -zone_offset(offset)?,
            Some((_, offset)) => zone_offset(offset)?,
        };
        Some(Clock { time, ahead_of_utc })
    }
}

/// `1`, `01`, `0130` or `01:30`.
fn zone_offset(text: &str) -> Option<TimeDelta> {
    let digits = text.replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok()?);
    if digits.len() > 2 {
        Some(TimeDelta::hours(number / 100) + TimeDelta::minutes(number % 100))
    } else {
        Some(TimeDelta::hours(number))
    }
}

/// The date is cut into numbers and perhaps a month's name. The year is the number with four
/// digits. Day and month are told apart by the month's name, by a year that comes first, by a
/// number over 12, or by dots, with which the day always leads. Anything else is ambiguous.
fn calendar_date(text: &str) -> Result<NaiveDate, DateError> {
    let lower = text.to_lowercase();
    let mut numbers = Vec::new();
    let mut named_month = None;
    for word in lower.split([' ', '\u{a0}', ',', '-', '/', '.', '年', '月', '日']) {
        if let Ok(number) = without_ordinal_ending(word).parse::<u32>() {
            numbers.push(number);
        } else if let Some(index) = MONTHS.iter().position(|month| abbreviates(word, month)) {
            named_month = Some(index as u32 + 1);
        } else if !word.is_empty() && !FILLERS.iter().any(|filler| abbreviates(word, filler)) {
            return Err(DateError::Unknown);
        }
    }
    let has_dots = lower.contains('.');
    match (named_month, &numbers[..]) {
        (None, &[packed]) if lower.len() == 8 => {
            existing_date(packed / 10_000, packed / 100 % 100, packed % 100)
        }
        (None, &[year @ 1000..=9999, month, day])
        | (Some(month), &[year @ 1000..=9999, day] | &[day, year @ 1000..=9999]) => {
            existing_date(year, month, day)
        }
        (None, &[day, month, year @ 1000..=9999])
            if day > 12 || day == month || (has_dots && month <= 12) =>
        {
            existing_date(year, month, day)
        }
        (None, &[month, day @ 13..=31, year @ 1000..=9999]) => existing_date(year, month, day),
        (None, &[1..=31, 1..=31, _]) => Err(DateError::Ambiguous),
        _ => Err(DateError::Unknown),
    }
}

fn without_ordinal_ending(word: &str) -> &str {
    ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| word.strip_suffix(ending))
        .unwrap_or(word)
}

fn abbreviates(word: &str, name: &str) -> bool {
    word == name || (word.len() >= 3 && name.starts_with(word))
}

fn existing_date(year: u32, month: u32, day: u32) -> Result<NaiveDate, DateError> {
    let year = i32::try_from(year).map_err(|_| DateError::Unknown)?;
    match NaiveDate::from_ymd_opt(year, month, day) {
        Some(date) if (1000..=9999).contains(&date.year()) => Ok(date),
        _ => Err(DateError::Unknown),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_read_the_same() {
        for text in [
            "2026-03-24",
            "2026/3/24",
            "2026.03.24",
            "20260324",
            "24.03.2026",
            "24/03/2026",
            "3/24/2026",
            "24 March 2026",
            "March 24th, 2026",
            "Tue, 24 Mar 2026",
            "24-Mar-2026",
            "2026年3月24日",
        ] {
            assert_eq!(
                parse(text).map(timestamp).as_deref(),
                Ok("2026-03-24T00:00:00Z"),
                "{text}"
            );
        }
        for text in [
            "2026-03-24T14:03:00Z",
            "2026-03-24 14:03",
            "2026-03-24 15:03:00 +0100",
            "2026-03-24T14:03:00.000",
            "March 24, 2026 at 2:03 PM",
            "Tue Mar 24 09:03:00 2026 -0500",
            "2026-03-24 14:03:00 UTC",
        ] {
            assert_eq!(
                parse(text).map(timestamp).as_deref(),
                Ok("2026-03-24T14:03:00Z"),
                "{text}"
            );
        }
    }

    #[test]
    fn a_date_is_found_beside_a_remark() {
        for text in [
            "2026-03-24 (revised)",
            "on 24 March 2026, late",
            "[2026-03-24]",
        ] {
            assert_eq!(parse_within(text).map(day).as_deref(), Ok("2026-03-24"));
        }
        assert_eq!(parse_within("on 03/04/2026"), Err(DateError::Ambiguous));
        assert_eq!(find("a (2026-03-24) b").unwrap().range, 2..14);
    }

    #[test]
    fn a_span_counts_back_from_now() {
        let now = parse("2026-03-24 12:00").unwrap();
        for (text, meant) in [
            ("yesterday", "2026-03-23"),
            ("3 days ago", "2026-03-21"),
            ("2.weeks", "2026-03-10"),
            ("20260101", "2026-01-01"),
        ] {
            assert_eq!(parse_since(text, now).map(day).as_deref(), Ok(meant));
        }
    }

    #[test]
    fn doubt_is_reported() {
        assert_eq!(parse("03/04/2026"), Err(DateError::Ambiguous));
        assert_eq!(parse("03/04/26"), Err(DateError::Ambiguous));
        assert_eq!(parse("2026-02-30"), Err(DateError::Unknown));
        assert_eq!(parse("soon"), Err(DateError::Unknown));
    }
}
