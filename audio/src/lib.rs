//! The sound hardware of the early PC.

mod bank;
mod chip;
mod hardware;
mod performance;
mod port;

pub use bank::{
    Bank, BankError, Connection, Instrument, Layer, LevelScaling, Operator, Patch, Waveform,
};
pub use chip::Chip;
pub use hardware::{Chips, Hardware, HardwareError, PsgVariant, SoundCard};
pub use performance::Performance;
pub use port::{Port, PortWrite};
