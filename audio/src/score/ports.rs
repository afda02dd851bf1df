//! MIDI ports, each of which has sixteen channels of its own.

use std::collections::BTreeMap;

use super::Channel;
use super::entry::{Entry, Timed};

/// What a file calls a port.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum PortName {
    /// From meta event 21, which was never standard but is the usual one.
    Number(u8),
    /// From meta event 09 (MMA RP-019).
    Text(String),
}

impl PortName {
    /// Where a track plays until it names a port.
    pub(super) const DEFAULT: Self = Self::Number(0);
}

/// Moves each message to its port. Ports are numbered as notes turn up on them, since many files use
/// a single port with any number at all. Past [`Channel::PORTS`], the numbers come round again.
pub(super) fn assign(entries: &mut Vec<Timed>) {
    let (mut numbers, mut port_of) = (BTreeMap::new(), port_follower());
    for timed in entries.iter() {
        let port = port_of(timed).unwrap_or(0);
        if timed.entry.starts_note() {
            let next = (numbers.len() % usize::from(Channel::PORTS)) as u8;
            numbers.entry(port).or_insert(next);
        }
    }
    let mut port_of = port_follower();
    entries.retain_mut(|timed| {
        let port = port_of(timed);
        let Entry::Message(message) = &mut timed.entry else { return true };
        // A set-up track often names no port, and means the one that the notes are on. What is sent
        // to a port with no notes cannot be heard.
        let number = numbers.get(&port.unwrap_or(0)).copied().or(port.is_none().then_some(0));
        let moved = number.and_then(|number| message.on_port(number));
        moved.map(|moved| *message = moved).is_some()
    });
}

/// Is given each entry in turn, and tells which port its track has named by then.
fn port_follower() -> impl FnMut(&Timed) -> Option<u32> {
    let (mut track, mut port) = (0, None);
    move |timed| {
        if timed.track != track {
            (track, port) = (timed.track, None);
        }
        if let Entry::Port(named) = timed.entry {
            port = Some(named);
        }
        port
    }
}
