//! `rheum lsp`: a language server for `.rheum` and `.walk` files.
//!
//! Requests are answered from the analysis of the text as it is in the editor. Errors are worked out only
//! when the editor falls quiet, and a whole build with its warnings runs on another thread.

mod building;
mod completion;
mod diagnostics;
mod document;
mod hover;
mod navigation;
mod rename;
mod workspace;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{after, never, select};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{DocumentFormattingParams, MessageType, ShowMessageParams, TextEdit};
use serde_json::{Value, json};

use self::building::Builder;
use self::diagnostics::Published;
use self::document::path_of;
use self::workspace::Workspace;
use crate::formatting::formatted;
use crate::{Plugs, terminal};

/// How long no message must come before errors are worked out. A request that follows an edit is then
/// answered first.
const QUIET_TIME: Duration = Duration::from_millis(30);

/// What the editor has said that it can do.
#[derive(Clone, Copy)]
struct Client {
    has_snippets: bool,
    /// Whether it shows a picture in a hover, which no capability tells.
    shows_pictures: bool,
}

struct Server {
    connection: Connection,
    client: Client,
    plugs: Plugs,
    workspace: Workspace,
    builder: Builder,
    published: Published,
    /// The folders of the games whose errors are out of date.
    edited: BTreeSet<PathBuf>,
}

/// Serves an editor on standard input and output, until it says to stop.
pub(crate) fn serve(plugs: &Plugs) -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, given) = connection.initialize_start()?;
    let is_on = |pointer| given.pointer(pointer) == Some(&Value::Bool(true));
    let client = Client {
        has_snippets: is_on("/capabilities/textDocument/completion/completionItem/snippetSupport"),
        shows_pictures: is_on("/initializationOptions/pictures"),
    };
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["\"", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentFormattingProvider": true,
    });
    let server_info = json!({ "name": "rheum", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(
        id,
        json!({ "capabilities": capabilities, "serverInfo": server_info }),
    )?;
    let (workspace, published, edited) = Default::default();
    let builder = Builder::new(plugs);
    Server { connection, client, plugs: plugs.clone(), workspace, builder, published, edited }
        .run()?;
    Ok(threads.join()?)
}

impl Server {
    fn run(mut self) -> Result<()> {
        loop {
            let is_quiet = if self.edited.is_empty() { never() } else { after(QUIET_TIME) };
            select! {
                recv(is_quiet) -> _ => self.publish_diagnostics()?,
                recv(self.builder.finished) -> build => {
                    let build = build?;
                    self.edited.insert(build.folder.clone());
                    self.workspace.take_build(build);
                }
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => return Ok(()),
                    Ok(Message::Request(request)) => self.reply_to(request)?,
                    Ok(Message::Notification(notification)) => self.heed(notification).unwrap_or_else(terminal::note),
                    Ok(Message::Response(_)) => {}
                    Err(_) => return Ok(()),
                },
            }
        }
    }

    fn publish_diagnostics(&mut self) -> Result<()> {
        let Some(folder) = self.edited.pop_first() else { return Ok(()) };
        let changed = self.published.update(&folder, &self.workspace);
        changed.into_iter().try_for_each(|params| self.tell::<told::PublishDiagnostics>(params))
    }

    fn tell<N: told::Notification>(&self, params: N::Params) -> Result<()> {
        Ok(self.connection.sender.send(Notification::new(N::METHOD.into(), params).into())?)
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let Some(uri) = params.pointer("/textDocument/uri").and_then(Value::as_str) else {
            return Ok(());
        };
        let path = path_of(uri)?;
        match &*method {
            told::DidOpenTextDocument::METHOD => {
                let text = params.pointer("/textDocument/text").and_then(Value::as_str);
                self.workspace.open(&path, uri.parse()?, text.unwrap_or_default());
            }
            told::DidChangeTextDocument::METHOD => {
                let last =
                    params["contentChanges"].as_array().and_then(|it| it.last()?["text"].as_str());
                if let Some(text) = last {
                    self.workspace.edit(&path, text);
                }
            }
            told::DidCloseTextDocument::METHOD => self.workspace.close(&path),
            told::DidSaveTextDocument::METHOD => {}
            _ => return Ok(()),
        }
        let folder = self.workspace.folder_of(&path);
        if method != told::DidChangeTextDocument::METHOD {
            let has_changed = self.workspace.read_again(&folder);
            if has_changed || method == told::DidSaveTextDocument::METHOD {
                self.builder.build(&folder);
            }
        }
        self.edited.insert(folder);
        Ok(())
    }

    fn reply_to(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let response = match self.answer(&method, params) {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
            Err(error) => {
                Response::new_err(id, ErrorCode::RequestFailed as i32, terminal::plain(error))
            }
        };
        Ok(self.connection.sender.send(response.into())?)
    }

    /// `None` for a method that is not served.
    fn answer(&mut self, method: &str, params: Value) -> Result<Option<Value>> {
        let (workspace, client) = (&self.workspace, self.client);
        let cursor = || workspace.cursor(&serde_json::from_value(params.clone())?);
        Ok(Some(match method {
            asked::Completion::METHOD => json!(completion::at(&cursor()?, client, &self.plugs)),
            asked::HoverRequest::METHOD => json!(hover::at(&cursor()?, client)),
            asked::GotoDefinition::METHOD => json!(navigation::definitions(&cursor()?)),
            asked::References::METHOD => {
                let with_definitions = params["context"]["includeDeclaration"] == true;
                json!(navigation::references(&cursor()?, with_definitions))
            }
            asked::DocumentSymbolRequest::METHOD => {
                let (game, path) = workspace
                    .game_of(params["textDocument"]["uri"].as_str().unwrap_or_default())?;
                json!(navigation::outline(game, &path))
            }
            asked::WorkspaceSymbolRequest::METHOD => {
                let query = params["query"].as_str().unwrap_or_default();
                workspace
                    .games()
                    .flat_map(|game| navigation::search(game, query))
                    .map(|it| json!(it))
                    .collect()
            }
            asked::PrepareRenameRequest::METHOD => json!(rename::prepare(&cursor()?)?),
            asked::Rename::METHOD => return self.rename(&params).map(Some),
            asked::CodeActionRequest::METHOD => {
                json!(self.published.fixes(&serde_json::from_value(params)?))
            }
            asked::Formatting::METHOD => json!(self.format(&serde_json::from_value(params)?)?),
            _ => return Ok(None),
        }))
    }

    fn rename(&mut self, params: &Value) -> Result<Value> {
        // The edits are for the files as they are now, whatever has changed them.
        let folder =
            self.workspace.cursor(&serde_json::from_value(params.clone())?)?.game.folder.clone();
        self.workspace.read_again(&folder);
        let cursor = self.workspace.cursor(&serde_json::from_value(params.clone())?)?;
        let (edit, cost) = rename::to(&cursor, params["newName"].as_str().unwrap_or_default())?;
        if let Some(message) = cost {
            self.tell::<told::ShowMessage>(ShowMessageParams {
                typ: MessageType::WARNING,
                message,
            })?;
        }
        Ok(json!(edit))
    }

    fn format(&self, params: &DocumentFormattingParams) -> Result<Vec<TextEdit>> {
        let (game, path) = self.workspace.game_of(params.text_document.uri.as_str())?;
        let document = game.document(&path)?;
        // The errors that stand in its way are on show already.
        let tidy =
            formatted(&path, document.text.as_bytes()).ok().filter(|it| *it != document.text);
        Ok(Vec::from_iter(tidy.map(|it| TextEdit::new(document.range(0..document.text.len()), it))))
    }
}
