//! The protocol's messages, on standard input and output.

use std::cell::Cell;
use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use dapts::{IRequest as _, InitializeRequestArguments, Request, request as asked};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::terminal;

const MAX_MESSAGE_BYTES: u64 = 16 << 20;

pub(crate) struct Connection {
    requests: Receiver<Request>,
    last_sent: Cell<i64>,
    is_open: Cell<bool>,
    pub(super) client: Cell<Client>,
}

/// What the editor has said of itself.
#[derive(Clone, Copy)]
pub(super) struct Client {
    /// The number that it gives the first line, and likewise the first column.
    first_line: u32,
    pub(super) first_column: u32,
    takes_invalidation: bool,
}

impl Client {
    pub(super) fn of(given: &InitializeRequestArguments) -> Self {
        Self {
            first_line: given.lines_start_at1.unwrap_or(true).into(),
            first_column: given.columns_start_at1.unwrap_or(true).into(),
            takes_invalidation: given.supports_invalidated_event == Some(true),
        }
    }

    /// The editor's number for a line that is counted from 1.
    pub(super) fn its_line(self, line: u32) -> u32 {
        line.saturating_sub(1 - self.first_line)
    }

    pub(super) fn our_line(self, line: u32) -> u32 {
        line.saturating_add(1 - self.first_line)
    }
}

/// Reads one request. `None` at the end of the input.
pub(crate) fn read_request(input: &mut impl BufRead) -> Result<Option<Request>> {
    let (mut input, mut length) = (input.take(MAX_MESSAGE_BYTES), None);
    loop {
        let mut header = String::new();
        if input.read_line(&mut header)? == 0 {
            ensure!(input.limit() > 0, "a message may have {MAX_MESSAGE_BYTES} bytes");
            return Ok(None);
        }
        match header.split_once(':') {
            Some(("Content-Length", number)) => length = number.trim().parse::<u64>().ok(),
            Some(_) => {}
            None => break,
        }
    }
    let length = length.context("a message has no Content-Length")?;
    ensure!(length <= input.limit(), "a message may have {MAX_MESSAGE_BYTES} bytes");
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    serde_json::from_slice(&body).map(Some).context("a message is not a request")
}

pub(super) fn arguments<T: DeserializeOwned>(request: &Request) -> Result<T> {
    let given = if request.arguments.is_null() { &json!({}) } else { &request.arguments };
    T::deserialize(given).with_context(|| format!("the arguments of `{}`", request.command))
}

impl Connection {
    pub(crate) fn open() -> Self {
        terminal::reserve_standard_output();
        let (sender, requests) = crossbeam_channel::bounded(1);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(Some(request)) = read_request(&mut input).map_err(terminal::note)
                && sender.send(request).is_ok()
            {}
        });
        let client = Client::of(&InitializeRequestArguments::default()).into();
        Self { requests, last_sent: 0.into(), is_open: true.into(), client }
    }

    /// Whether the editor is still there.
    pub(super) fn is_open(&self) -> bool {
        self.is_open.get()
    }

    /// The next request, unless the deadline passes first or the editor has left.
    pub(super) fn next_request(&self, deadline: Option<Instant>) -> Option<Request> {
        let request = match deadline {
            _ if !self.is_open() => return None,
            Some(deadline) => self.requests.recv_deadline(deadline),
            None => self.requests.recv().map_err(Into::into),
        };
        self.is_open.set(!matches!(request, Err(RecvTimeoutError::Disconnected)));
        request.ok()
    }

    fn send(&self, mut message: Value) {
        self.last_sent.set(self.last_sent.get() + 1);
        message["seq"] = self.last_sent.get().into();
        let (text, mut out) = (message.to_string(), io::stdout().lock());
        let is_sent = self.is_open()
            && write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())
                .and_then(|()| out.flush())
                .is_ok();
        self.is_open.set(is_sent);
    }

    pub(super) fn respond(&self, request: &Request, answer: Result<Value>) {
        let mut message = json!({
            "type": "response",
            "request_seq": request.seq,
            "command": request.command,
            "success": answer.is_ok(),
        });
        match answer {
            Ok(Value::Null) => {}
            Ok(body) => message["body"] = body,
            Err(error) => {
                (message["message"], message["body"]) = (terminal::plain(error).into(), json!({}));
            }
        }
        self.send(message);
        if request.command == asked::Disconnect::COMMAND {
            self.is_open.set(false);
        }
    }

    pub(super) fn tell(&self, event: &str, body: Value) {
        let mut message = json!({ "type": "event", "event": event });
        if !body.is_null() {
            message["body"] = body;
        }
        self.send(message);
    }

    /// Writes a line in the editor's debug console.
    pub(super) fn output(&self, category: &str, line: &str) {
        self.tell(
            "output",
            json!({ "category": category, "output": format!("{}\n", line.trim_end()) }),
        );
    }

    /// Has the editor ask again for the stacks and the variables that it shows.
    pub(super) fn invalidate(&self) {
        if self.client.get().takes_invalidation {
            self.tell("invalidated", json!({}));
        }
    }

    /// Says that the game has ended, and waits for the editor to leave.
    pub(crate) fn finish(&self, outcome: Result<u8>) {
        let status = outcome.unwrap_or_else(|error| {
            self.output("stderr", &terminal::plain(error));
            2
        });
        self.tell("exited", json!({ "exitCode": status }));
        self.tell("terminated", Value::Null);
        while let Some(request) = self.next_request(None) {
            let answer = match &*request.command {
                asked::Disconnect::COMMAND | asked::Terminate::COMMAND => Ok(Value::Null),
                asked::Threads::COMMAND => Ok(json!({ "threads": [] })),
                _ => Err(anyhow::anyhow!("the game has ended")),
            };
            self.respond(&request, answer);
        }
    }
}
