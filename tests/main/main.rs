//! The program as its users meet it, with one module for each behaviour.

mod bad_input;
mod bank_likeness;
mod browser;
mod checking;
mod comparing;
mod converting;
mod desktop;
mod dos_assets;
mod dos_music;
mod dosbox;
mod editors;
mod false_passes;
mod file_names;
mod films;
mod game_window;
mod games;
mod goldens;
mod grammar;
mod guiding;
mod installing;
mod layers;
mod licences;
#[cfg(target_os = "linux")]
mod limits;
mod loudspeakers;
#[cfg(feature = "lua")]
mod lua;
mod memory_files;
#[cfg(unix)]
mod mishaps;
mod music_files;
mod palettes;
mod playing;
mod previewing;
mod quality;
mod reading;
#[cfg(unix)]
mod recipes;
// Windows lets no folder be replaced while a program is working in it.
#[cfg(unix)]
mod reloading;
mod replacing;
mod sampling;
mod saves;
mod snapshots;
mod solving;
mod sound;
mod sprites;
mod standalone;
mod stems;
mod stills;
mod stored;
mod support;
mod translating;
mod walks;
mod web_pages;
mod window;
mod workshop;
