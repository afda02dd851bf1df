//! The window and its events.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rheum_video::{Picture, TubeSize};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::{Fullscreen, Window, WindowId};

use super::overlay::tube_corner;
use super::surface::Surface;
use crate::{files, terminal};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// A touchpad scrolls in pixels.
const PIXELS_PER_NOTCH: f64 = 40.0;

/// What a window can hold.
pub(crate) trait Show {
    /// Whether it draws a cursor of its own.
    const HAS_CURSOR: bool = false;

    /// Whether the desktop's own pointer is wanted just now.
    fn needs_pointer(&self) -> bool {
        !Self::HAS_CURSOR
    }
    /// The user wants to close the window. A show that would lose work can say so, and refuse.
    fn may_close(&mut self) -> bool {
        true
    }
    fn title(&self) -> String;

    /// The window has opened.
    fn begin(&mut self);

    fn handle(&mut self, event: Event) -> Result<Reply>;

    /// Catches up with the time, and says how long it can be left alone.
    fn advance(&mut self) -> Result<(Reply, Duration)>;

    fn render(&self, window_size: (usize, usize)) -> Result<Picture>;

    /// The tube alone, and the name of its mode.
    fn screenshot(&self) -> Result<(Picture, &'static str)>;
}

pub(crate) enum Event {
    Key {
        key: Key,
        modifiers: ModifiersState,
        is_repeat: bool,
    },
    /// Across and down the tube, from 0 to 1.
    Pointer([f64; 2]),
    Button(MouseButton, ElementState),
    /// Notches toward the user.
    Wheel(i8),
}

/// What a show wants of its window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reply {
    None,
    Redraw,
    FullScreen,
    /// Leaves full screen, or else the program.
    Leave,
    Quit,
}

/// A connection to the desktop.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    pub(crate) fn open() -> Option<Self> {
        EventLoop::new().ok().map(Self)
    }

    /// Puts on a show until the user closes the window.
    pub(crate) fn run(self, show: impl Show, starts_full_screen: bool) -> Result<()> {
        let (title, modifiers, notches) = Default::default();
        let mut app = App {
            show,
            starts_full_screen,
            open: None,
            title,
            modifiers,
            notches,
            outcome: Ok(()),
        };
        self.0.run_app(&mut app)?;
        app.outcome
    }
}

struct App<S> {
    show: S,
    starts_full_screen: bool,
    open: Option<(Surface, Arc<Window>)>,
    title: String,
    modifiers: ModifiersState,
    /// Scrolling that has yet to make a whole notch.
    notches: f64,
    outcome: Result<()>,
}

fn size_of(window: &Window) -> (usize, usize) {
    let size = window.inner_size();
    (size.width.max(1) as usize, size.height.max(1) as usize)
}

impl<S: Show> App<S> {
    fn title(&self) -> String {
        format!("rheum - {} - F1 for keys", self.show.title()).replace(char::is_control, " ")
    }

    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<Reply> {
        let attributes = Window::default_attributes()
            .with_title(self.title())
            .with_inner_size(LogicalSize::new(960, 720))
            .with_min_inner_size(LogicalSize::new(320, 240))
            .with_fullscreen(self.starts_full_screen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(event_loop.create_window(attributes)?);
        window.set_cursor_visible(self.show.needs_pointer());
        self.open = Some((Surface::new(&window)?, window));
        self.show.begin();
        Ok(Reply::None)
    }

    fn handle(&mut self, event: WindowEvent) -> Result<Reply> {
        let Some((surface, window)) = &mut self.open else { return Ok(Reply::None) };
        match event {
            WindowEvent::CloseRequested if self.show.may_close() => return Ok(Reply::Quit),
            WindowEvent::CloseRequested | WindowEvent::Resized(_) => return Ok(Reply::Redraw),
            WindowEvent::RedrawRequested => surface.present(&self.show.render(size_of(window))?)?,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::CursorMoved { position, .. } => {
                let size = size_of(window);
                let (tube, (left, top)) = (TubeSize::within(size.0, size.1), tube_corner(size));
                let share = |at: f64, start: usize, length: usize| {
                    ((at + 0.5 - start as f64) / length as f64).clamp(0.0, 1.0)
                };
                return self.show.handle(Event::Pointer([
                    share(position.x, left, tube.width()),
                    share(position.y, top, tube.height()),
                ]));
            }
            WindowEvent::MouseInput { button, state, .. } => {
                return self.show.handle(Event::Button(button, state));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                self.notches -= match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                let whole = self.notches as i8;
                self.notches = self.notches.fract();
                return self.show.handle(Event::Wheel(whole));
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if event.state.is_pressed() =>
            {
                return self.press(event.logical_key, event.repeat);
            }
            _ => {}
        }
        Ok(Reply::None)
    }

    fn press(&mut self, key: Key, is_repeat: bool) -> Result<Reply> {
        let modifiers = self.modifiers;
        match key {
            Key::Named(NamedKey::F11) if !is_repeat => return Ok(Reply::FullScreen),
            Key::Named(NamedKey::Enter) if !is_repeat && modifiers.alt_key() => {
                return Ok(Reply::FullScreen);
            }
            // A folder that cannot be written to is no reason to close the window.
            Key::Named(NamedKey::F12) if !is_repeat => {
                self.save_screenshot().unwrap_or_else(terminal::note);
            }
            // Alt+Tab and the like belong to the desktop.
            _ if modifiers.alt_key() || modifiers.super_key() => {}
            key => return self.show.handle(Event::Key { key, modifiers, is_repeat }),
        }
        Ok(Reply::None)
    }

    fn save_screenshot(&self) -> Result<()> {
        let (picture, mode) = self.show.screenshot()?;
        let path = files::write_numbered(&format!("rheum-{mode}"), "png", &picture.to_png())?;
        terminal::print(path.display())
    }

    fn act_on(&mut self, event_loop: &ActiveEventLoop, reply: Result<Reply>) {
        let reply = reply.unwrap_or_else(|error| {
            self.outcome = Err(error);
            Reply::Quit
        });
        let window = self.open.as_ref().map(|(_, window)| window.clone());
        match (reply, window) {
            (Reply::Leave | Reply::FullScreen, Some(window)) if window.fullscreen().is_some() => {
                window.set_fullscreen(None);
            }
            (Reply::FullScreen, Some(window)) => {
                window.set_fullscreen(Some(Fullscreen::Borderless(None)));
            }
            (Reply::Leave | Reply::Quit, _) => event_loop.exit(),
            (Reply::Redraw, Some(window)) => {
                let title = self.title();
                if title != std::mem::replace(&mut self.title, title.clone()) {
                    window.set_title(&title);
                    window.set_cursor_visible(self.show.needs_pointer());
                }
                window.request_redraw();
            }
            _ => {}
        }
    }
}

impl<S: Show> ApplicationHandler for App<S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let reply = self.open_window(event_loop);
            self.act_on(event_loop, reply);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let reply = self.handle(event);
        self.act_on(event_loop, reply);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let reply = self.show.advance().map(|(reply, wait)| {
            event_loop.set_control_flow(ControlFlow::wait_duration(wait));
            reply
        });
        self.act_on(event_loop, reply);
    }

    /// The surface must go while the connection to the desktop is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.open = None;
    }
}
