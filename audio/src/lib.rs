//! The sound hardware of the early PC.
