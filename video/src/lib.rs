//! The video hardware of the early PC: Hercules, CGA, Tandy, EGA and VGA.
//!
//! ```text
//! Frame ─▶ Converter ─▶ Card: memory and registers ─▶ Monitor ─▶ Picture
//! ```
//!
//! You draw into a 320x200 indexed [`Frame`]. A [`Converter`] dithers it as a [`Backend`] directs
//! and writes the bytes and registers that the real card would hold. The [`Monitor`] sees only the
//! card's signal. Everything on that path is integer arithmetic, so it gives the same bits on
//! every machine.
//!
//! ```
//! use rheum_video::{Converter, Dither, Frame, Palette, Rgbi, Settings};
//!
//! let mut frame = Frame::new(Palette::new(&Rgbi::palette()));
//! frame.fill(0..160, 0..200, Rgbi::Red.bits());
//!
//! let cga = rheum_video::backend("cga").ok_or("no such mode")?;
//! let mut converter = Converter::showing(cga, &frame, &Settings::default())?;
//! assert_eq!(converter.dither(), Dither::LucasV4);
//! assert_eq!(converter.screen().dump()[0], 0b00_10_00_10);
//! assert_eq!(converter.screen().show()?.picture.rgb_at(1, 0), Rgbi::LightMagenta.rgb());
//!
//! // From here on, only what changes is converted.
//! frame.mark_clean();
//! frame.fill(200..208, 50..60, Rgbi::White.bits());
//! assert_eq!(converter.draw(&frame)?, 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A picture that does not move needs no frame: [`Still`] converts it at the mode's own size, with
//! defaults that suit the art. The `threads` feature shares that work among the cores.
//!
//! The `files` feature reads PNG, GIF, BMP, PCX, IFF, JPEG, TGA, WebP and TIFF pictures, and writes
//! PNG, GIF and PCX. It reads and writes palette files and BSAVE files, and plays FLI, FLC and GIF
//! films: see `Reel` and `Projector`.

mod area;
mod backend;
mod bios_palette;
pub mod card;
mod cell_packing;
mod cga_colours;
mod cluster;
mod colour;
mod converter;
mod crt;
mod cycle;
mod dissolve;
mod dither;
mod dos;
mod factor;
mod fade;
#[cfg(feature = "files")]
mod files;
#[cfg(feature = "files")]
mod film;
mod fit;
mod frame;
mod inks;
mod layout;
mod light;
mod mode;
mod monitor;
mod nearest;
mod painter;
mod palette;
mod parallel;
mod picture;
#[cfg(any(test, feature = "plain"))]
#[doc(hidden)]
pub mod plain;
mod reduce;
mod resample;
mod scene;
mod screen;
mod settings;
mod shared_palette;
mod shrinker;
mod still;
mod style;
mod tally;
mod tone;
mod tube;

pub use area::{Area, Size};
pub use backend::{BACKENDS, Backend, DosEntry, ModeSet, backend};
pub use card::Card;
pub use cga_colours::{CgaColours, CgaPalette};
pub use colour::{DacColour, Rgb, Rgbi};
pub use converter::Converter;
pub use cycle::{ColourCycle, CycleDirection};
pub use factor::{Factor, FactorError};
pub use fade::Fade;
#[cfg(feature = "files")]
pub use files::{Bsave, BsaveCutShort, PaletteError, PaletteFile, PaletteFormat};
#[cfg(feature = "files")]
pub use files::{DecodeError, GifFilmWriter, GifWriter, PictureFormat};
#[cfg(feature = "files")]
pub use film::{FilmTime, Print, Projector, Reel, ReelReader};
pub use fit::Fit;
pub use frame::{DirtyStrips, Frame, FrameSizeError, Marking};
pub use inks::Inks;
pub use layout::{Layout, Packing};
pub use light::{Linear, Oklab};
pub use mode::{ColourControl, Mode};
pub use monitor::{CardRevision, Monitor, Phosphor, RgbiMonitor, Shown};
pub use painter::{Painter, Spread};
pub use palette::Palette;
pub use picture::{Picture, PictureError, Pixels};
pub use scene::{Scene, SceneKind};
pub use screen::{Screen, ScreenError};
pub use settings::{Dither, PaletteChoice, Setting, Settings};
pub use shared_palette::SharedPalette;
pub use still::{Cells, CellsError, Choices, Draft, DraftError, KeyColour, Still};
pub use tone::Tone;
pub use tube::TubeSize;
