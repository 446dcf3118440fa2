//! Turns a line from the host into messages for the server, or into the errors that answer them.

use std::sync::LazyLock;

use regex::Regex;
use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, ClientRequest};
use serde_json::{Map, Value, json};

use crate::ui::host_json::{self, Keep};

/// The fields of a message that are read. Of a response it is enough to know that it is one.
const FIELDS: Keep = Keep::Fields(&[
    ("id", Keep::Everything),
    ("method", Keep::Everything),
    ("params", Keep::Everything),
    ("result", Keep::Presence),
    ("error", Keep::Presence),
]);
/// A batch's answers are held until the last is ready.
const MAX_BATCH: usize = 500;
const OUR_METHODS: [&str; 5] = [
    "initialize",
    "ping",
    "server/discover",
    "tools/list",
    "tools/call",
];

/// The id of a request that cannot be parsed. Clients write it before the parameters or after them,
/// so it is looked for only among the fields at either end of the line.
static ID: LazyLock<Result<Regex, regex::Error>> = LazyLock::new(|| {
    let id = r#""id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")\s*"#;
    let envelope = r#""(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*"#;
    let first = format!(r"^\W*?\{{\s*(?:{envelope},\s*)*{id}[,}}]");
    let last = format!(r"(?:\}}\s*|{envelope}),\s*{id}(?:,\s*{envelope})*\}}\s*$");
    Regex::new(&format!("{first}|{last}"))
});

pub enum Line {
    Single(Message),
    Batch(Vec<Message>),
}

pub enum Message {
    /// `id` is the host's own. The request carries a number of ours, as rmcp takes only some ids.
    Request {
        id: Value,
        request: Box<ClientJsonRpcMessage>,
    },
    Refused {
        id: Value,
        error: ErrorData,
    },
    /// A notification or a response. The server asks nothing, and has answered a call before it
    /// reads that the call was cancelled, so it has no use for either.
    NeedsNoAnswer,
}

/// `last_number` is the number that the last request got, and counts on.
pub fn parse(bytes: &[u8], last_number: &mut u32) -> Line {
    // Guessing the encoding could store damaged text.
    let Ok(text) = str::from_utf8(bytes) else {
        return unreadable(bytes, "the message is not UTF-8");
    };
    if text.trim_start_matches('\u{feff}').trim().is_empty() {
        return Line::Single(Message::NeedsNoAnswer);
    }
    match host_json::parse(text, FIELDS) {
        Ok(Value::Array(items)) if items.len() > MAX_BATCH => {
            let reason = format!("a batch may hold at most {MAX_BATCH} messages");
            Line::Single(invalid(Value::Null, &reason))
        }
        Ok(Value::Array(items)) if !items.is_empty() => {
            let messages = items.into_iter().map(|item| message(item, last_number));
            Line::Batch(messages.collect())
        }
        Ok(value) => Line::Single(message(value, last_number)),
        Err(error) if error.is_data() => {
            unreadable(bytes, &format!("the message is too large: {error}"))
        }
        Err(error) => unreadable(bytes, &format!("the message is not JSON: {error}")),
    }
}

/// The answer to a line that cannot be parsed, with its id if that can be found.
pub fn unreadable(bytes: &[u8], reason: &str) -> Line {
    let id = find_id(&String::from_utf8_lossy(bytes)).unwrap_or_default();
    Line::Single(Message::Refused {
        id,
        error: ErrorData::parse_error(reason.to_owned(), None),
    })
}

fn find_id(text: &str) -> Option<Value> {
    let found = ID.as_ref().ok()?.captures(text)?;
    host_json::parse(found.get(1).or(found.get(2))?.as_str(), Keep::Everything).ok()
}

fn invalid(id: Value, reason: &str) -> Message {
    let error = ErrorData::invalid_request(reason.to_owned(), None);
    Message::Refused { id, error }
}

fn message(value: Value, last_number: &mut u32) -> Message {
    let Value::Object(mut fields) = value else {
        return invalid(Value::Null, "a message must be a JSON object");
    };
    let id = fields.remove("id");
    let is_response = fields.contains_key("result") || fields.contains_key("error");
    let method = match fields.remove("method") {
        Some(Value::String(method)) => method,
        None if is_response => return Message::NeedsNoAnswer,
        _ => {
            let reason = "a request needs a `method`, as a string";
            return invalid(id.unwrap_or_default(), reason);
        }
    };
    let id = match id {
        Some(id @ (Value::String(_) | Value::Number(_))) => id,
        Some(_) => return invalid(Value::Null, "`id` must be a string or a number"),
        None => return Message::NeedsNoAnswer,
    };

    *last_number = last_number.wrapping_add(1);
    let params = fields.remove("params").unwrap_or_default();
    match request(&method, params, *last_number) {
        Ok(request) => Message::Request {
            id,
            request: Box::new(request),
        },
        Err(reason) => Message::Refused {
            id,
            error: ErrorData::invalid_params(reason, None),
        },
    }
}

/// The request as rmcp takes it, or what is wrong with its parameters.
fn request(method: &str, params: Value, number: u32) -> Result<ClientJsonRpcMessage, String> {
    let mut request = json!({"jsonrpc": "2.0", "id": number, "method": method});
    request["params"] = complete(method, params)?.into();
    let Ok(ClientJsonRpcMessage::Request(parsed)) = serde_json::from_value(request) else {
        return Err(wrong_params(method));
    };
    // rmcp takes a known method with the wrong parameters for a method of the client's own.
    if OUR_METHODS.contains(&method) && matches!(parsed.request, ClientRequest::CustomRequest(_)) {
        return Err(wrong_params(method));
    }
    Ok(ClientJsonRpcMessage::Request(parsed))
}

/// Fills in the parameters that rmcp insists on, and that hosts leave out.
fn complete(method: &str, params: Value) -> Result<Map<String, Value>, String> {
    let mut params = object(params).ok_or("`params` must be an object")?;
    params.retain(|_, value| !value.is_null());
    if method == "tools/call" {
        let arguments = params.remove("arguments").unwrap_or_default();
        let arguments = object(arguments).ok_or("`arguments` must be an object")?;
        params.insert("arguments".into(), arguments.into());
    }
    if method == "initialize" {
        // The server uses nothing of these, so a host that leaves some out loses nothing.
        params.entry("capabilities").or_insert(json!({}));
        if let Value::Object(client) = params.entry("clientInfo").or_insert(json!({})) {
            for key in ["name", "version"] {
                client.entry(key).or_insert(json!("unknown"));
            }
        }
    }
    Ok(params)
}

fn wrong_params(method: &str) -> String {
    match method {
        "tools/call" => "`tools/call` takes the tool's `name` as a string, and `arguments` and \
            `_meta` as objects"
            .to_owned(),
        "initialize" => "`initialize` needs `protocolVersion` as a string, and takes \
            `capabilities` and `clientInfo` as objects"
            .to_owned(),
        _ => format!("these are not the parameters of `{method}`"),
    }
}

/// An object, which a host may have left out or written as JSON inside a string.
fn object(value: Value) -> Option<Map<String, Value>> {
    match value {
        Value::Object(fields) => Some(fields),
        Value::Null => Some(Map::new()),
        Value::Array(items) if items.is_empty() => Some(Map::new()),
        Value::String(text) if text.trim().is_empty() => Some(Map::new()),
        Value::String(text) => object(host_json::parse(&text, Keep::Everything).ok()?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_id_of_a_broken_request_is_never_one_from_its_arguments() {
        for (line, id) in [
            (
                r#"{"jsonrpc": "2.0", "id": 7, "method": "tools/ca"#,
                Some(json!(7)),
            ),
            (
                r#"{"method":"x","params":{"a":"b"c"},"jsonrpc":"2.0","id":"seven"}"#,
                Some(json!("seven")),
            ),
            (
                r#"{"method":"x","params":{"id":3,"a":b},"id":7}"#,
                Some(json!(7)),
            ),
            (r#"{"method":"x","params":{"a":1,"id":3}"#, None),
            (r#"{"id":12"#, None),
        ] {
            assert_eq!(find_id(line), id, "{line}");
        }
    }
}
