//! The program as its users meet it, with one module for each behaviour.

mod bad_input;
mod browser;
mod comparing;
mod converting;
mod desktop;
mod dosbox;
mod game_window;
mod games;
mod goldens;
mod loudspeakers;
mod playing;
mod quality;
mod snapshots;
mod solving;
mod sound;
mod support;
mod walks;
mod window;
