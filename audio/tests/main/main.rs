//! The crate as its users see it, with one module for each behaviour.

mod measure;
