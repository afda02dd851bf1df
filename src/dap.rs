//! `rheum dap`: the workshop's debugger, served to an editor by the Debug Adapter Protocol.
//!
//! Nothing here decides when to stop. Requests become the console's commands, and the workshop's
//! state becomes events, whether the editor or the game's window has changed it.

mod breakpoints;
mod connection;
mod inspection;
mod launch;
mod running;
mod sources;
mod variables;
mod walk;

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use dapts::{IRequest as _, Request, request as asked};
use serde_json::Value;

use self::breakpoints::Breakpoints;
pub(crate) use self::connection::Connection;
use self::connection::arguments;
#[cfg(any(test, fuzzing))]
pub(crate) use self::connection::read_request;
pub(crate) use self::launch::Launch;
use self::running::State;
use self::sources::Sources;
use self::variables::Handles;
pub(crate) use self::walk::ReplayedWalk;
use crate::terminal;
use crate::workshop::{ConsoleCommand, Message, Remote, Workshop};
use rheum_engine::game::{Game, duration_of};
use rheum_engine::session::Session;

/// What is kept between the requests about one launch.
pub(crate) struct Adapter {
    connection: Rc<Connection>,
    launch: Launch,
    walk: Option<ReplayedWalk>,
    state: State,
    breakpoints: Breakpoints,
    handles: Handles,
    sources: Sources,
    /// The build that the editor has been told of.
    known_game: Option<Arc<Game>>,
    /// The workshop's messages that have been passed on, for the game's window to show too.
    told: Vec<Message>,
}

/// An adapter with the game that it serves.
struct Serving<'a> {
    adapter: &'a mut Adapter,
    workshop: &'a mut Workshop,
    session: &'a mut Session,
}

impl Adapter {
    pub(crate) fn new(
        connection: Rc<Connection>,
        launch: Launch,
        walk: Option<ReplayedWalk>,
    ) -> Self {
        let (breakpoints, handles, sources, known_game, told) = Default::default();
        let state = State::Configuring;
        Self { connection, launch, walk, state, breakpoints, handles, sources, known_game, told }
    }

    /// Takes the editor's first breakpoints, and says whether it then wants the game to begin.
    pub(crate) fn configure(&mut self, workshop: &mut Workshop, session: &mut Session) -> bool {
        self.connection.tell("initialized", Value::Null);
        let mut serving = Serving { adapter: self, workshop, session };
        while serving.adapter.state == State::Configuring && !serving.session.has_quit() {
            match serving.adapter.connection.next_request(None) {
                Some(request) => serving.reply_to(&request),
                None => return false,
            }
        }
        !session.has_quit()
    }

    /// Plays a walk as fast as it can, or a game in real time, until either or the editor ends it.
    pub(crate) fn run_without_window(&mut self, workshop: &mut Workshop, session: &mut Session) {
        loop {
            let due = Instant::now() + duration_of(1);
            workshop.reload_if_changed(session);
            self.exchange(workshop, session);
            let is_walk_over =
                self.walk.is_some() && !session.is_replaying() && !session.world().is_halted();
            if session.has_quit() || is_walk_over && !workshop.is_paused() {
                return;
            }
            workshop.tick(session);
            if workshop.is_paused() || self.walk.is_none() {
                let mut serving = Serving { adapter: self, workshop, session };
                serving.tell_news();
                while let Some(request) = serving.adapter.connection.next_request(Some(due)) {
                    serving.reply_to(&request);
                }
            }
        }
    }
}

impl Remote for Adapter {
    fn exchange(&mut self, workshop: &mut Workshop, session: &mut Session) -> Vec<Message> {
        let mut serving = Serving { adapter: self, workshop, session };
        serving.tell_news();
        while let Some(request) = serving.adapter.connection.next_request(Some(Instant::now())) {
            serving.reply_to(&request);
        }
        if serving.adapter.state != State::Left && !serving.adapter.connection.is_open() {
            serving.leave();
        }
        std::mem::take(&mut self.told)
    }
}

impl Serving<'_> {
    fn reply_to(&mut self, request: &Request) {
        let answer = self.answer(request);
        self.adapter.connection.respond(request, answer);
        self.tell_news();
    }

    fn answer(&mut self, request: &Request) -> Result<Value> {
        match &*request.command {
            asked::SetBreakpoints::COMMAND => Ok(self.set_breakpoints(&arguments(request)?)),
            asked::SetFunctionBreakpoints::COMMAND => {
                Ok(self.set_function_breakpoints(&arguments(request)?))
            }
            asked::DataBreakpointInfo::COMMAND => self.data_breakpoint_info(&arguments(request)?),
            asked::SetDataBreakpoints::COMMAND => {
                Ok(self.set_data_breakpoints(&arguments(request)?))
            }
            asked::SetExceptionBreakpoints::COMMAND => {
                Ok(self.set_exception_breakpoints(&arguments(request)?))
            }
            asked::ConfigurationDone::COMMAND => self.begin(),
            asked::Continue::COMMAND => self.resume(ConsoleCommand::Continue, request),
            asked::Next::COMMAND => self.resume(ConsoleCommand::Next, request),
            asked::StepIn::COMMAND => self.resume(ConsoleCommand::Step, request),
            asked::StepOut::COMMAND => self.resume(ConsoleCommand::Finish, request),
            asked::StepBack::COMMAND => self.resume(ConsoleCommand::StepBack, request),
            asked::ReverseContinue::COMMAND => self.resume(ConsoleCommand::ContinueBack, request),
            asked::Pause::COMMAND => self.resume(ConsoleCommand::Pause, request),
            asked::Threads::COMMAND => Ok(self.threads()),
            asked::StackTrace::COMMAND => self.stack_trace(&arguments(request)?),
            asked::Scopes::COMMAND => self.scopes(&arguments(request)?),
            asked::Variables::COMMAND => self.variables(&arguments(request)?),
            asked::SetVariable::COMMAND => self.set_variable(&arguments(request)?),
            asked::Evaluate::COMMAND => self.evaluate(&arguments(request)?),
            asked::Completions::COMMAND => self.completions(&arguments(request)?),
            asked::Source::COMMAND => {
                self.adapter.sources.content(&arguments(request)?, self.workshop)
            }
            asked::Terminate::COMMAND => {
                self.session.quit();
                Ok(Value::Null)
            }
            asked::Disconnect::COMMAND => Ok(Value::Null),
            other => bail!("rheum does not serve `{other}`"),
        }
    }

    /// Passes on the workshop's messages, and whatever else has changed since the editor last heard.
    fn tell_news(&mut self) {
        self.follow_walk();
        for message in self.workshop.take_messages() {
            self.tell_message(message);
        }
        let known = self.adapter.known_game.replace(self.workshop.game().clone());
        if known.is_some_and(|it| !Arc::ptr_eq(&it, self.workshop.game())) {
            self.tell_of_moved_breakpoints();
            self.adapter.connection.invalidate();
        }
        self.tell_state();
    }

    fn tell_message(&mut self, message: Message) {
        let connection = &self.adapter.connection;
        match &message {
            Message::Location(_) => {}
            Message::Answer(text) => connection.output("console", text),
            Message::Said(text) => connection.output("stdout", text),
            Message::Fault(text) => connection.output("stderr", text),
            Message::Broken(error) => connection.output("stderr", &terminal::plain(error)),
        }
        self.adapter.told.push(message);
    }
}
