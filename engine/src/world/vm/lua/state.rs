//! A runtime's state as a plain value, which can be cloned and sent to another thread as a runtime
//! cannot: a snapshot, and the messages since. Each thread keeps the runtime that it used last, so
//! in ordinary play none is ever restored, and a snapshot is seldom taken.

use std::cell::RefCell;
use std::sync::Arc;
use std::thread::LocalKey;

use anyhow::{Context, Result, bail};

use super::machine::Machine;
use super::protocol::{
    Declared, Failure, Fields, LineMoves, LuaGame, Manifest, Message, Reloaded, Reply,
};
use crate::game::Program;
use crate::world::moved_lines;

/// A snapshot is taken after this many messages or this much fuel, which bounds the time that it
/// takes to rebuild a runtime.
const MAX_MESSAGES: usize = 500;
const MAX_FUEL: u64 = 2_000_000;

#[derive(Clone, Default)]
pub(in crate::world) struct State {
    link: Arc<Link>,
    /// Whether this is a scratch copy that is only being tried out.
    is_scratch: bool,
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
    /// The runtime of scratch copies. Even a mere query leaves garbage, which in the main runtime
    /// would make the collector run at another time.
    static SCRATCH: Kept = const { RefCell::new(None) };
}

fn first_message(game: LuaGame, program: &Program) -> Message {
    Message::Load { manifest: Manifest::new(game, program).into(), moves: LineMoves::new() }
}

fn line_moves(old: &LuaGame, new: &LuaGame) -> LineMoves {
    let moves = old.files.iter().filter_map(|(path, before)| {
        let after = new.files.get(path).filter(|after| *after != before)?;
        Some((path.clone(), moved_lines(before, after)))
    });
    moves.collect()
}

/// Runs a game's files, to learn what they declare.
pub fn survey(program: &Program) -> Result<Result<Declared, Failure>> {
    let game = LuaGame::of(program).context("the game has no Lua")?;
    match State::default().send(first_message(game, program))? {
        Reply::Loaded(declared) => Ok(Ok(declared)),
        Reply::Failed(failure) => Ok(Err(failure)),
        _ => bail!("Lua has been tampered with"),
    }
}

impl From<Link> for State {
    fn from(link: Link) -> Self {
        Self { link: link.into(), is_scratch: false }
    }
}

impl State {
    /// The state before the first tick of a game.
    pub(in crate::world) fn of(program: &Program) -> Self {
        LuaGame::of(program).map_or_else(Self::default, |game| {
            let message = first_message(game, program);
            Link::After { earlier: Self::default(), message, messages: 1, fuel: MAX_FUEL }.into()
        })
    }

    /// The files of `game` run afresh, with saved fields in place of those that they set.
    pub(in crate::world) fn with_fields(
        game: &LuaGame,
        program: &Program,
        fields: &Fields,
    ) -> Result<Self> {
        let mut state = Self::default();
        state.require(first_message(game.clone(), program))?;
        state.require(Message::SetFields(fields.clone()))?;
        Ok(state)
    }

    /// Restores a state. Fails for a snapshot by another version of the runtime.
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
    pub(in crate::world) fn scratch(&self) -> Self {
        Self { is_scratch: true, ..self.clone() }
    }

    /// Drops the runtime that scratch copies share, and with it whatever their messages have changed.
    pub(in crate::world) fn forget_scratch() {
        SCRATCH.take();
    }

    fn kept(&self) -> &'static LocalKey<Kept> {
        if self.is_scratch { &SCRATCH } else { &LAST_USED }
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

    /// Gives the reply to a message. If the runtime breaks down, as for want of memory, the state
    /// stays as it was.
    pub(in crate::world) fn send(&mut self, message: Message) -> Result<Reply> {
        let mut machine = self.machine()?;
        let (reply, spent) = machine.send(&message)?;
        if self.is_scratch {
            self.keep(machine);
            return Ok(reply);
        }
        let (messages, fuel) = match *self.link {
            Link::After { messages, fuel, .. } => (messages + 1, fuel + spent),
            _ => (1, spent),
        };
        self.link = Arc::new(if messages > MAX_MESSAGES || fuel > MAX_FUEL {
            Link::Snapshot(machine.snapshot()?)
        } else {
            Link::After { earlier: self.clone(), message, messages, fuel }
        });
        self.keep(machine);
        Ok(reply)
    }

    /// Like [`Self::send`], but a failure in Lua is an error too, and leaves the state as it was.
    fn require(&mut self, message: Message) -> Result<Reply> {
        let mut next = self.clone();
        let reply = next.send(message)?;
        if let Reply::Failed(failure) = reply {
            bail!("{failure}");
        }
        *self = next;
        Ok(reply)
    }

    /// The runtime that is asked is thrown away, which costs less than making another for the question.
    pub(in crate::world) fn fields(&self) -> Result<Fields> {
        let (Reply::Fields(fields), _) = self.machine()?.send(&Message::GetFields)? else {
            bail!("Lua has been tampered with");
        };
        Ok(fields)
    }

    /// The game that this is a state of.
    pub(in crate::world) fn game(&self) -> Result<LuaGame> {
        let Reply::Game(game) = self.scratch().require(Message::GetGame)? else {
            bail!("Lua has been tampered with");
        };
        Ok(game)
    }

    /// Brings a state of `old` into `program`. Data and coroutines stay.
    pub(in crate::world) fn follow_edit(
        &mut self,
        old: Option<&LuaGame>,
        program: &Program,
    ) -> Result<Reloaded> {
        let Some((old, new)) = old.zip(LuaGame::of(program)) else {
            *self = Self::of(program);
            return Ok(Reloaded::default());
        };
        if *old == new {
            return Ok(Reloaded::default());
        }
        let moves = line_moves(old, &new);
        if old.without_layout() == new.without_layout() {
            self.require(Message::MoveLines { files: new.files, moves })?;
            return Ok(Reloaded::default());
        }
        self.reload(new, program, moves)
    }

    /// Runs the game's files again as after an edit, though there has been none.
    pub(in crate::world) fn reload_unedited(&mut self, program: &Program) -> Result<Reloaded> {
        LuaGame::of(program)
            .map_or(Ok(Reloaded::default()), |it| self.reload(it, program, LineMoves::new()))
    }

    fn reload(&mut self, game: LuaGame, program: &Program, moves: LineMoves) -> Result<Reloaded> {
        let manifest = Manifest::new(game, program).into();
        let Reply::Reloaded(reloaded) = self.require(Message::Reload { manifest, moves })? else {
            bail!("Lua has been tampered with");
        };
        Ok(reloaded)
    }
}
