//! Dates as people and other tools spell them.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, SecondsFormat, TimeDelta, Utc};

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
    let text = text.trim();
    let zoned = DateTime::parse_from_rfc3339(text)
        .or_else(|_| DateTime::parse_from_rfc2822(text))
        .or_else(|_| DateTime::parse_from_str(text, "%a %b %e %H:%M:%S %Y %z"));
    if let Ok(time) = zoned {
        return Ok(time.to_utc());
    }
    let (date, clock) = split_clock(text);
    let (time, offset) = clock
        .map_or(Some(Default::default()), time_of_day)
        .ok_or(DateError::Unknown)?;
    Ok(calendar_date(date)?.and_time(time).and_utc() - offset)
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
    let (number, unit) = lower.split_at(lower.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    let hours = match unit
        .trim_end_matches("ago")
        .trim_matches([' ', '.'])
        .trim_end_matches('s')
    {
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

fn split_clock(text: &str) -> (&str, Option<&str>) {
    let Some(colon) = text.find(':') else {
        return (text, None);
    };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    (
        date.trim_end_matches(['T', ' ', ','])
            .trim_end_matches(" at"),
        Some(&text[date.len()..]),
    )
}

fn time_of_day(text: &str) -> Option<(NaiveTime, TimeDelta)> {
    let text = text
        .to_uppercase()
        .replace("UTC", "")
        .replace("GMT", "")
        .replace(['Z', ' ', '\u{202f}'], "");
    let (clock, zone) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let time = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p"]
        .iter()
        .find_map(|format| NaiveTime::parse_from_str(clock, format).ok())?;
    if zone.is_empty() {
        return Some((time, TimeDelta::zero()));
    }
    let digits = zone[1..].replace(':', "");
    let number = i64::from(digits.parse::<u16>().ok()?);
    let minutes = if digits.len() > 2 {
        number / 100 * 60 + number % 100
    } else {
        number * 60
    };
    Some((
        time,
        TimeDelta::minutes(if zone.starts_with('-') {
            -minutes
        } else {
            minutes
        }),
    ))
}

fn calendar_date(text: &str) -> Result<NaiveDate, DateError> {
    const MONTHS: [&str; 12] = [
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
    let lower = text.to_lowercase();
    let (mut numbers, mut month) = (Vec::new(), None);
    for word in lower
        .split([' ', '\u{a0}', ',', '-', '/', '.', '年', '月', '日'])
        .filter(|word| !word.is_empty())
    {
        let abbreviates = |name: &&str| *name == word || word.len() >= 3 && name.starts_with(word);
        let digits = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word);
        if let Ok(number) = digits.parse::<u32>() {
            numbers.push(number);
        } else if let Some(index) = MONTHS.iter().position(abbreviates) {
            month = Some(index as u32 + 1);
        } else if !FILLERS.iter().any(abbreviates) {
            return Err(DateError::Unknown);
        }
    }
    let (year, month, day) = match (month, &numbers[..]) {
        (None, &[packed]) if lower.len() == 8 => {
            (packed / 10_000, packed / 100 % 100, packed % 100)
        }
        (None, &[year @ 1000..=9999, month, day]) => (year, month, day),
        (Some(month), &[year @ 1000..=9999, day] | &[day, year @ 1000..=9999]) => {
            (year, month, day)
        }
        // With dots the day always comes first.
        (None, &[day, month, year @ 1000..=9999])
            if day > 12 || day == month || lower.contains('.') && month <= 12 =>
        {
            (year, month, day)
        }
        (None, &[month, day @ 13..=31, year @ 1000..=9999]) => (year, month, day),
        (None, &[1..=31, 1..=31, _]) => return Err(DateError::Ambiguous),
        _ => return Err(DateError::Unknown),
    };
    let date = i32::try_from(year)
        .ok()
        .and_then(|year| NaiveDate::from_ymd_opt(year, month, day));
    date.filter(|date| (1000..=9999).contains(&date.year()))
        .ok_or(DateError::Unknown)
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
    fn doubt_is_reported() {
        assert_eq!(parse("03/04/2026"), Err(DateError::Ambiguous));
        assert_eq!(parse("03/04/26"), Err(DateError::Ambiguous));
        assert_eq!(parse("2026-02-30"), Err(DateError::Unknown));
        assert_eq!(parse("soon"), Err(DateError::Unknown));
    }
}
