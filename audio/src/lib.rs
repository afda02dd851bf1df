//! The sound hardware of the early PC.

mod bank;

pub use bank::{
    Bank, BankError, Connection, Instrument, Layer, LevelScaling, Operator, Patch, Waveform,
};
