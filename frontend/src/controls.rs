//! What a person at a screen controls, in a window or on a page: keys and gamepads, the choice of
//! card, monitor and sound device, and the pace of ticks.

mod cards;
mod devices;
mod direction;
mod drift;
mod game_keys;
mod gamepad;
mod key;
mod monitors;
mod sound_channel;
mod split;
mod switches;
mod switching;
mod ticker;

pub use cards::{Cards, Pictures, exact_mode};
pub use devices::DeviceChoice;
pub use direction::Direction;
pub use drift::Drift;
pub use game_keys::{GAME_HELP, GameCommand, command_of, typed_by};
pub use gamepad::{request_of_button, request_of_stick};
pub use key::{Key, KeyPress, NamedKey};
pub use sound_channel::sound_channel;
pub use split::{Split, first_partner};
pub use switches::Switch;
pub use switching::GameHardware;
pub use ticker::{GAME_CATCH_UP, Moment, TICK, Ticker};
