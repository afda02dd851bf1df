//! The pictures and music that users bring, and the test card.

mod art;
mod display;
mod dump;
mod film_file;
mod key;
mod kind;
mod music;
mod palette;
mod stills;
mod test_card;

pub use art::{Art, Look, Motion};
pub use display::{ArtDisplay, describe_conversion};
pub use dump::{cga_colours_in, cga_levels, files_beside, palette_path, path_beside, plane_paths};
pub use key::Key;
pub use kind::MediaKind;
pub use music::{Music, MusicOptions};
pub use palette::read_palette;
pub use stills::Stills;
