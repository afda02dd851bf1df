//! All that comes before there is a game: what each side can do, and what is to be launched.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use dapts::{IRequest as _, InitializeRequestArguments, Request, request as asked};
use serde_json::{Value, json};

use super::connection::{Client, Connection, arguments};
use crate::terminal;
use rheum_script::SourceErrors;

/// The one filter for exceptions.
pub(super) const FAULTS: &str = "faults";

/// The settings of a launch. The editor may add others of its own.
#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Launch {
    /// A game's folder or one of its files, a built game, or a walk.
    pub program: Option<PathBuf>,
    /// Flags of `rheum run`.
    pub args: Vec<String>,
    pub cwd: Option<PathBuf>,
    /// Whether to open a window. By default only a walk has none.
    pub window: Option<bool>,
    pub(super) stop_on_entry: bool,
    pub(super) no_debug: bool,
}

impl Connection {
    /// Serves the editor until `start` has succeeded for a launch. `None` if the editor leaves first.
    pub(crate) fn await_launch<T>(
        &self,
        mut start: impl FnMut(&Launch) -> Result<T>,
    ) -> Option<(Launch, T)> {
        loop {
            let request = self.next_request(None)?;
            if request.command != asked::Launch::COMMAND {
                self.respond(&request, self.answer_before_launch(&request));
                continue;
            }
            match arguments(&request).and_then(|launch| Ok((start(&launch)?, launch))) {
                Ok((started, launch)) => {
                    self.respond(&request, Ok(Value::Null));
                    return Some((launch, started));
                }
                Err(error) => {
                    if error.is::<SourceErrors>() {
                        self.output("stderr", &terminal::plain(&error));
                    }
                    self.respond(&request, Err(anyhow::Error::msg(rheum_script::in_brief(&error))));
                }
            }
        }
    }

    fn answer_before_launch(&self, request: &Request) -> Result<Value> {
        match &*request.command {
            asked::Initialize::COMMAND => {
                let given: InitializeRequestArguments = arguments(request)?;
                let format = &request.arguments["pathFormat"];
                ensure!(
                    format.is_null() || format == "path",
                    "rheum takes paths, and not {format}"
                );
                self.client.set(Client::of(&given));
                Ok(json!({
                    "exceptionBreakpointFilters": [{ "filter": FAULTS, "label": "Tasks that fail", "default": true }],
                    "supportsCompletionsRequest": true,
                    "supportsConditionalBreakpoints": true,
                    "supportsConfigurationDoneRequest": true,
                    "supportsDataBreakpoints": true,
                    "supportsEvaluateForHovers": true,
                    "supportsFunctionBreakpoints": true,
                    "supportsSetVariable": true,
                    "supportsStepBack": true,
                    "supportsTerminateRequest": true,
                }))
            }
            asked::Disconnect::COMMAND | asked::Terminate::COMMAND => Ok(Value::Null),
            asked::Attach::COMMAND => bail!("rheum cannot attach to a game; launch it"),
            _ => bail!("no game has been launched"),
        }
    }
}
