//! Asks a server for a file. This is the only code that opens a network connection.

use std::fmt;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use chrono::{DateTime, Utc};
use rustls::crypto::ring;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use crate::base::error::Code;
use crate::base::settings::Variable;

const TRIES: u32 = 5;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub enum Refusal {
    /// The server does not have the file, or will not give it out. Asking again would not help.
    Absent(u16),
    /// The server is still busy, or asks for a longer pause than we make.
    Busy {
        status: u16,
        pause: Option<Duration>,
    },
    Unreachable(ureq::Error),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::Absent(status) => write!(f, "the server answers {status}"),
            Refusal::Busy {
                status,
                pause: None,
            } => {
                write!(f, "the server answers {status}, {TRIES} times over")
            }
            Refusal::Busy {
                status,
                pause: Some(pause),
            } => {
                write!(
                    f,
                    "the server answers {status}, and asks us to wait {} seconds",
                    pause.as_secs()
                )
            }
            Refusal::Unreachable(error) => error.fmt(f),
        }
    }
}

pub struct Client(Agent);

impl Client {
    pub fn new(proxy: Option<&Variable>) -> Result<Client> {
        check_proxy(proxy)?;
        let seconds = |seconds| Some(Duration::from_secs(seconds));
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but the files are public and checked"
        )]
        let provider = ring::default_provider();
        let config = Agent::config_builder()
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .unversioned_rustls_crypto_provider(Arc::new(provider))
                    .build(),
            )
            .http_status_as_error(false)
            .timeout_connect(seconds(30))
            .timeout_recv_response(seconds(300))
            .timeout_global(seconds(3600));
        Ok(Client(config.build().new_agent()))
    }

    /// The body of the reply. A busy server is asked again, after the pause that it names or a
    /// growing one.
    pub fn get(&self, url: &str) -> Result<impl Read + use<>, Refusal> {
        let mut tries = 1;
        loop {
            let reply = self.0.get(url).call().map_err(Refusal::Unreachable)?;
            let status = match reply.status().as_u16() {
                200..300 => return Ok(reply.into_body().into_reader()),
                status @ (408 | 429 | 500..) => status,
                status => return Err(Refusal::Absent(status)),
            };
            let asked = reply
                .headers()
                .get("retry-after")
                .and_then(|value| value.to_str().ok());
            let pause = pause_after(tries, asked, Utc::now());
            if pause > LONGEST_PAUSE {
                return Err(Refusal::Busy {
                    status,
                    pause: Some(pause),
                });
            } else if tries == TRIES {
                return Err(Refusal::Busy {
                    status,
                    pause: None,
                });
            }
            std::thread::sleep(pause);
            tries += 1;
        }
    }

    /// Words for an error message that name the proxy on the way to `url`, if there is one.
    pub fn route(&self, url: &str) -> String {
        let is_used = |proxy: &&Proxy| url.parse::<Uri>().is_ok_and(|uri| !proxy.is_no_proxy(&uri));
        match self.0.config().proxy().filter(is_used) {
            Some(proxy) => format!(" through the proxy {}:{}", proxy.host(), proxy.port()),
            None => String::new(),
        }
    }
}

/// ureq passes over a proxy that it cannot read, and would then connect without it.
fn check_proxy(proxy: Option<&Variable>) -> Result<()> {
    let Some(Variable { name, value }) = proxy else {
        return Ok(());
    };
    if value.to_str().is_some_and(|url| Proxy::new(url).is_ok()) {
        return Ok(());
    }
    // The value stays out of the message, since it may hold a password.
    Err(Code::Network.because(
        format!("{name} does not name a proxy that can be used"),
        "write it as SCHEME://HOST:PORT with http, https, socks4, socks4a, socks5 or socks5h, \
         or unset it",
    ))
}

/// `Retry-After` holds seconds or a date. Without either, the pause doubles with each try.
fn pause_after(tries: u32, retry_after: Option<&str>, now: DateTime<Utc>) -> Duration {
    let asked = retry_after.unwrap_or("").trim();
    if let Ok(seconds) = asked.parse() {
        Duration::from_secs(seconds)
    } else if let Ok(date) = DateTime::parse_from_rfc2822(asked) {
        // A date that has passed asks for no pause.
        (date.to_utc() - now).to_std().unwrap_or(Duration::ZERO)
    } else {
        Duration::from_secs(1 << (tries - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_is_the_one_asked_for_or_else_doubles() {
        let now = "2026-01-05T10:00:00Z".parse().unwrap();
        let seconds = |tries, header| pause_after(tries, header, now).as_secs();
        assert_eq!(seconds(1, Some("7")), 7);
        assert_eq!(seconds(1, Some("Mon, 05 Jan 2026 10:00:30 GMT")), 30);
        assert_eq!(seconds(3, Some("Mon, 05 Jan 2026 09:00:00 GMT")), 0);
        assert_eq!(
            [seconds(1, None), seconds(2, Some("soon")), seconds(4, None)],
            [1, 2, 8]
        );
    }
}
