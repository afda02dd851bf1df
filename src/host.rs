//! The user's own machine: a window, its keyboard and gamepads, and the loudspeakers.
//!
//! Each kind of window is a [`window::WindowApp`], which [`Desktop::run`] drives.
//!
//! # Adding a key
//!
//! | The key is for | Bind it, and list it for F1, in | Carry it out in |
//! |---|---|---|
//! | Every window, as F11 and F12 are | `keyboard.rs`; list it in each `keys.rs` | `EventHandler::press` |
//! | The hardware, in every window | `controls/switches.rs` in `rheum-frontend`; list it in each `keys.rs` | Each window's `switch` |
//! | A game (`rheum run`) | `controls/game_keys.rs` in `rheum-frontend` | `GameWindow::execute`, and the page's `Player` |
//! | The workshop (`rheum run --dev`) | `workshop_overlay/keys.rs` | The same file |
//! | A picture or film (`rheum view`) | `picture_window/keys.rs` | `PictureWindow::execute` |
//! | A preview (`rheum preview`) | `preview_window/keys.rs` | `PreviewWindow::execute` |
//!
//! `keyboard.rs` sees a key first. In a game's window, the overlay sees it before the game does.

mod decoration;
mod game_sound;
mod game_window;
mod keyboard;
mod loudspeakers;
mod notice;
mod overlay;
mod picture_window;
mod preview_window;
mod surface;
mod window;
mod workshop_overlay;

pub(crate) use game_window::GameWindow;
pub(crate) use loudspeakers::{Loudspeakers, play_to_the_end};
pub(crate) use overlay::Overlay;
pub(crate) use picture_window::{MusicPlayer, OpenFiles, PictureView, PictureWindow};
pub(crate) use preview_window::PreviewWindow;
pub(crate) use window::{Desktop, WindowOptions};
pub(crate) use workshop_overlay::WorkshopOverlay;
