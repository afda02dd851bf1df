//! A runtime's state as a plain value, which can be cloned and sent to another thread as a runtime
//! cannot: a snapshot, and the messages since. Each thread keeps the runtime that it used last, so
//! in ordinary play none is ever restored, and a snapshot is seldom taken.

use std::cell::RefCell;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::machine::Machine;
use super::protocol::{Declared, Failure, Manifest, Message, Reply};
use crate::game::Program;

/// These bound the time that it takes to make a runtime again.
const MOST_MESSAGES: usize = 500;
const MOST_FUEL: u64 = 2_000_000;

#[derive(Clone, Default)]
pub(in crate::world) struct State(Arc<Link>);

#[derive(Default)]
enum Link {
    /// A runtime that has had no message.
    #[default]
    New,
    Snapshot(Vec<u8>),
    After {
        earlier: State,
        message: Message,
        messages: usize,
        fuel: u64,
    },
}

thread_local! {
    static LAST_USED: RefCell<Option<(State, Machine)>> = const { RefCell::new(None) };
}

/// Runs a game's files, to learn what they declare.
pub(crate) fn survey(program: &Program) -> Result<Result<Declared, Failure>> {
    match State::default().send(Message::Load(Manifest::of(program).into()))? {
        Reply::Loaded(declared) => Ok(Ok(declared)),
        Reply::Failed(failure) => Ok(Err(failure)),
        _ => bail!("Lua has been tampered with"),
    }
}

impl State {
    /// Before the first tick of a game.
    pub(in crate::world) fn of(program: &Program) -> Self {
        let message = Message::Load(Manifest::of(program).into());
        Self(Link::After { earlier: Self::default(), message, messages: 1, fuel: MOST_FUEL }.into())
    }

    /// Fails for a snapshot by another version of the runtime.
    pub(in crate::world) fn from_snapshot(bytes: Vec<u8>) -> Result<Self> {
        let state = Self(Link::Snapshot(bytes).into());
        state.keep(state.machine()?);
        Ok(state)
    }

    pub(in crate::world) fn snapshot(&self) -> Result<Vec<u8>> {
        if let Link::Snapshot(bytes) = &*self.0 {
            return Ok(bytes.clone());
        }
        let machine = self.machine()?;
        let bytes = machine.snapshot();
        self.keep(machine);
        bytes
    }

    fn keep(&self, machine: Machine) {
        LAST_USED.set(Some((self.clone(), machine)));
    }

    fn machine(&self) -> Result<Machine> {
        let (mut last_used, mut messages, mut state) = (LAST_USED.take(), Vec::new(), self);
        let mut machine = loop {
            match (last_used.take_if(|(it, _)| Arc::ptr_eq(&it.0, &state.0)), &*state.0) {
                (Some((_, machine)), _) => break machine,
                (_, Link::New) => break Machine::new()?,
                (_, Link::Snapshot(bytes)) => break Machine::restore(bytes)?,
                (_, Link::After { earlier, message, .. }) => {
                    messages.push(message);
                    state = earlier;
                }
            }
        };
        // A copy that is only being tried out must not cost the original its runtime.
        LAST_USED.set(last_used);
        messages.into_iter().rev().try_for_each(|message| machine.send(message).map(drop))?;
        Ok(machine)
    }

    /// If the runtime breaks down, as for want of memory, the state stays as it was.
    pub(in crate::world) fn send(&mut self, message: Message) -> Result<Reply> {
        let mut machine = self.machine()?;
        let (reply, spent) = machine.send(&message)?;
        let (messages, fuel) = match *self.0 {
            Link::After { messages, fuel, .. } => (messages + 1, fuel + spent),
            _ => (1, spent),
        };
        self.0 = Arc::new(if messages > MOST_MESSAGES || fuel > MOST_FUEL {
            Link::Snapshot(machine.snapshot()?)
        } else {
            Link::After { earlier: self.clone(), message, messages, fuel }
        });
        self.keep(machine);
        Ok(reply)
    }

    /// Even a question leaves garbage, which would make the collector run at another time.
    pub(in crate::world) fn ask(&self, message: &Message) -> Result<Reply> {
        Ok(self.machine()?.send(message)?.0)
    }

    /// Runs the game's files again if they are not those of `old`. Data and coroutines stay.
    pub(in crate::world) fn reload(&mut self, old: &Program, new: &Program) -> Result<()> {
        let manifest = Manifest::of(new);
        if manifest != Manifest::of(old)
            && let Reply::Failed(failure) = self.send(Message::Load(manifest.into()))?
        {
            bail!("{failure}");
        }
        Ok(())
    }
}
