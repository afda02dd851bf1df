//! A stream of timed port writes: what every kind of music becomes before it is heard.

use crate::{Hardware, PortWrite, VolumeModifier};

/// How many times the loop of a score, a sample or a log is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Repeat {
    /// This many times in all. Whatever comes before the loop, or after it, is played once.
    Times(u32),
    /// Until it is stopped.
    Forever,
}

impl Repeat {
    /// From start to end, and no more.
    pub const ONCE: Self = Self::Times(1);
}

/// A source of timed port writes for some hardware, read once from start to end.
///
/// The reader asks for a little at a time, so a source that makes its writes on demand plays for
/// hours in constant memory. Implement this to feed the chips from a sequencer of your own.
pub trait Performance: Send {
    /// The hardware that the writes are meant for. It never changes.
    fn hardware(&self) -> Hardware;

    /// Appends every write not yet given whose cycle is less than `cycle`, in order of time.
    ///
    /// `cycle` never falls from one call to the next. How the reader cuts time into calls must
    /// make no difference to the writes.
    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>);

    /// The cycle at which the performance ends; no write comes later than this.
    ///
    /// `None` means endless, or not known yet. A source that finds its end only by getting there
    /// must report it as soon as [`writes_before`](Self::writes_before) has been asked to pass it.
    fn end_cycle(&self) -> Option<u64>;

    /// The gain at which it asks to be heard. It never changes, and by default it is 1.
    fn volume(&self) -> VolumeModifier {
        VolumeModifier::default()
    }
}

impl<P: Performance + ?Sized> Performance for Box<P> {
    fn hardware(&self) -> Hardware {
        (**self).hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        (**self).writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        (**self).end_cycle()
    }

    fn volume(&self) -> VolumeModifier {
        (**self).volume()
    }
}
