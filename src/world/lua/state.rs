//! A runtime's state as a plain value, which can be cloned and sent to another thread as a runtime
//! cannot: a snapshot, and the messages since. Each thread keeps the runtime that it used last, so
//! in ordinary play none is ever restored, and a snapshot is seldom taken.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::LocalKey;

use anyhow::{Result, bail};

use super::machine::Machine;
use super::protocol::{Declared, Failure, Manifest, Message, Reply};
use crate::game::Program;
use crate::world::moved_lines;

/// These bound the time that it takes to make a runtime again.
const MOST_MESSAGES: usize = 500;
const MOST_FUEL: u64 = 2_000_000;

#[derive(Clone, Default)]
pub(in crate::world) struct State {
    link: Arc<Link>,
    /// Whether it is a copy that is only being tried out.
    is_aside: bool,
}

type Kept = RefCell<Option<(State, Machine)>>;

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
    static LAST_USED: Kept = const { RefCell::new(None) };
    /// For questions. Even they leave garbage, which would make the collector run at another time.
    static ASIDE: Kept = const { RefCell::new(None) };
}

fn first_message(program: &Program) -> Message {
    Message::Load { manifest: Manifest::of(program).into(), moves: BTreeMap::new() }
}

/// Runs a game's files, to learn what they declare.
pub(crate) fn survey(program: &Program) -> Result<Result<Declared, Failure>> {
    match State::default().send(first_message(program))? {
        Reply::Loaded(declared) => Ok(Ok(declared)),
        Reply::Failed(failure) => Ok(Err(failure)),
        _ => bail!("Lua has been tampered with"),
    }
}

impl From<Link> for State {
    fn from(link: Link) -> Self {
        Self { link: link.into(), is_aside: false }
    }
}

impl State {
    /// Before the first tick of a game.
    pub(in crate::world) fn of(program: &Program) -> Self {
        let message = first_message(program);
        Link::After { earlier: Self::default(), message, messages: 1, fuel: MOST_FUEL }.into()
    }

    /// Fails for a snapshot by another version of the runtime.
    pub(in crate::world) fn from_snapshot(bytes: Vec<u8>) -> Result<Self> {
        let state = Self::from(Link::Snapshot(bytes));
        state.keep(state.machine()?);
        Ok(state)
    }

    pub(in crate::world) fn snapshot(&self) -> Result<Vec<u8>> {
        if let Link::Snapshot(bytes) = &*self.link {
            return Ok(bytes.clone());
        }
        let machine = self.machine()?;
        let bytes = machine.snapshot();
        self.keep(machine);
        bytes
    }

    /// A copy whose messages have no effect on this one, and are not remembered.
    pub(in crate::world) fn aside(&self) -> Self {
        Self { is_aside: true, ..self.clone() }
    }

    fn kept(&self) -> &'static LocalKey<Kept> {
        if self.is_aside { &ASIDE } else { &LAST_USED }
    }

    fn keep(&self, machine: Machine) {
        self.kept().set(Some((self.clone(), machine)));
    }

    fn machine(&self) -> Result<Machine> {
        let (mut last_used, mut messages, mut state) = (self.kept().take(), Vec::new(), self);
        let mut machine = loop {
            match (last_used.take_if(|(it, _)| Arc::ptr_eq(&it.link, &state.link)), &*state.link) {
                (Some((_, machine)), _) => break machine,
                (_, Link::New) => break Machine::new()?,
                (_, Link::Snapshot(bytes)) => break Machine::restore(bytes)?,
                (_, Link::After { earlier, message, .. }) => {
                    messages.push(message);
                    state = earlier;
                }
            }
        };
        messages.into_iter().rev().try_for_each(|message| machine.send(message).map(drop))?;
        Ok(machine)
    }

    /// If the runtime breaks down, as for want of memory, the state stays as it was.
    pub(in crate::world) fn send(&mut self, message: Message) -> Result<Reply> {
        let mut machine = self.machine()?;
        let (reply, spent) = machine.send(&message)?;
        if self.is_aside {
            self.keep(machine);
            return Ok(reply);
        }
        let (messages, fuel) = match *self.link {
            Link::After { messages, fuel, .. } => (messages + 1, fuel + spent),
            _ => (1, spent),
        };
        self.link = Arc::new(if messages > MOST_MESSAGES || fuel > MOST_FUEL {
            Link::Snapshot(machine.snapshot()?)
        } else {
            Link::After { earlier: self.clone(), message, messages, fuel }
        });
        self.keep(machine);
        Ok(reply)
    }

    /// Runs the game's files again if they are not those of `old`. Data and coroutines stay.
    pub(in crate::world) fn reload(&mut self, old: &Program, new: &Program) -> Result<()> {
        let files = |program: &Program| program.lua.clone().unwrap_or_default().files;
        let (manifest, after) = (Manifest::of(new), files(new));
        let moves = files(old).into_iter().filter_map(|(path, before)| {
            let after = after.get(&path).filter(|after| **after != before)?;
            Some((path, moved_lines(&before, after)))
        });
        let moves = moves.collect();
        if manifest != Manifest::of(old)
            && let Reply::Failed(failure) =
                self.send(Message::Load { manifest: manifest.into(), moves })?
        {
            bail!("{failure}");
        }
        Ok(())
    }
}
