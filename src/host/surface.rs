//! Getting a picture into a window: by the GPU if there is one, and by the processor if not.

use std::num::NonZeroU32;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use pixels::wgpu::SurfaceError;
use pixels::{Pixels, SurfaceTexture};
use rheum_video::{Picture, Rgb};
use winit::window::Window;

pub(super) enum Surface {
    Gpu(Box<Pixels<'static>>),
    Software(softbuffer::Surface<Arc<Window>, Arc<Window>>),
}

impl Surface {
    pub(super) fn new(window: &Arc<Window>) -> Result<Self> {
        if let Ok(pixels) = Pixels::new(1, 1, SurfaceTexture::new(1, 1, window.clone())) {
            return Ok(Self::Gpu(Box::new(pixels)));
        }
        let context = softbuffer::Context::new(window.clone());
        let surface =
            context.and_then(|context| softbuffer::Surface::new(&context, window.clone()));
        Ok(Self::Software(surface.map_err(|error| anyhow!("cannot draw in the window: {error}"))?))
    }

    /// Shows a picture that has the window's size.
    pub(super) fn present(&mut self, picture: &Picture) -> Result<()> {
        let (width, height) = (picture.width() as u32, picture.height() as u32);
        match self {
            Self::Gpu(pixels) => {
                if (pixels.texture().width(), pixels.texture().height()) != (width, height) {
                    pixels.resize_surface(width, height)?;
                    pixels.resize_buffer(width, height)?;
                }
                let (texels, _) = pixels.frame_mut().as_chunks_mut();
                for (texel, Rgb([red, green, blue])) in texels.iter_mut().zip(picture.colours()) {
                    *texel = [red, green, blue, u8::MAX];
                }
                match pixels.render() {
                    // The window has just been resized or hidden, and will be drawn again.
                    Err(pixels::Error::Surface(SurfaceError::Outdated | SurfaceError::Timeout)) => {
                        Ok(())
                    }
                    outcome => Ok(outcome?),
                }
            }
            Self::Software(surface) => {
                let size = NonZeroU32::new(width)
                    .zip(NonZeroU32::new(height))
                    .context("the window has no area")?;
                let mut draw = || {
                    surface.resize(size.0, size.1)?;
                    let mut buffer = surface.buffer_mut()?;
                    for (word, Rgb([red, green, blue])) in buffer.iter_mut().zip(picture.colours())
                    {
                        *word = u32::from_be_bytes([0, red, green, blue]);
                    }
                    buffer.present()
                };
                draw().map_err(|error| anyhow!("cannot draw in the window: {error}"))
            }
        }
    }
}
