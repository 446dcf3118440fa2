//! Stdio for the server. rmcp's own transport drops a line that it cannot parse, which leaves the
//! host waiting.
//!
//! This one hands the server one request at a time, and reads on only when that is answered. So
//! answers keep the order of their requests, and none is lost when stdin closes.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::message::{self, Line, Message};

const MAX_LINE_BYTES: usize = 16 << 20;
/// How much is kept of each end of a longer line, to find its id there.
const END_BYTES: usize = 1024;

#[derive(Default)]
pub struct Stdio {
    /// The messages of the current line that the server has not seen.
    waiting: VecDeque<Message>,
    /// The answers so far, if the current line is a batch.
    batch: Option<Vec<Value>>,
    /// The host's id of the request that the server is working on.
    unanswered: Option<Value>,
    answered: Notify,
    /// The number under which the server got the last request.
    last_number: u32,
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + 'static {
        std::future::ready(self.pass_on(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.unanswered.is_some() {
            self.answered.notified().await;
        }
        // Blocking holds nothing up, since the server has no work.
        match self.next_request() {
            Ok(request) => request,
            Err(error) => {
                log::warn!("the host has gone: {error}");
                None
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stdio {
    fn next_request(&mut self) -> io::Result<Option<ClientJsonRpcMessage>> {
        loop {
            match self.waiting.pop_front() {
                Some(Message::Request { id, request }) => {
                    self.unanswered = Some(id);
                    return Ok(Some(*request));
                }
                Some(Message::Refused { id, error }) => {
                    log::debug!("a message is refused: {}", error.message);
                    self.answer(json!({"jsonrpc": "2.0", "id": id, "error": error}))?;
                }
                Some(Message::NeedsNoAnswer) => {}
                None => {
                    self.end_batch()?;
                    match self.read_line()? {
                        Some(Line::Single(message)) => self.waiting.push_back(message),
                        Some(Line::Batch(messages)) => {
                            self.waiting = messages.into();
                            self.batch = Some(Vec::new());
                        }
                        None => return Ok(None),
                    }
                }
            }
        }
    }

    /// A batch of notifications alone gets no answer at all.
    fn end_batch(&mut self) -> io::Result<()> {
        match self.batch.take() {
            Some(answers) if !answers.is_empty() => write_line(&answers.into()),
            _ => Ok(()),
        }
    }

    /// `None` once stdin has closed.
    fn read_line(&mut self) -> io::Result<Option<Line>> {
        let mut stdin = io::stdin().lock();
        let mut line = Vec::new();
        let mut is_too_long = false;
        loop {
            let mut limited = stdin.by_ref().take(MAX_LINE_BYTES as u64);
            let bytes = limited.read_until(b'\n', &mut line)?;
            if bytes < MAX_LINE_BYTES || line.ends_with(b"\n") {
                break;
            }
            is_too_long = true;
            line.drain(END_BYTES..line.len() - END_BYTES);
        }
        if is_too_long {
            let reason = format!("the message is longer than {} MiB", MAX_LINE_BYTES >> 20);
            return Ok(Some(message::unreadable(&line, &reason)));
        }
        if line.is_empty() {
            return Ok(None);
        }
        Ok(Some(message::parse(&line, &mut self.last_number)))
    }

    /// Sends what the server says to the host, with the host's own id on an answer.
    fn pass_on(&mut self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let mut value = serde_json::to_value(message)?;
        if !matches!(
            message,
            ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_)
        ) {
            return write_line(&value);
        }
        value["id"] = self.unanswered.take().unwrap_or_default();
        self.answered.notify_one();
        self.answer(value)
    }

    fn answer(&mut self, answer: Value) -> io::Result<()> {
        let Some(answers) = &mut self.batch else {
            return write_line(&answer);
        };
        answers.push(answer);
        Ok(())
    }
}

fn write_line(value: &Value) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(format!("{value}\n").as_bytes())?;
    stdout.flush()
}
