//! A game's driver and chips, which have a thread and a copy of the game to themselves.

use std::sync::mpsc::Sender;

use anyhow::{Context, Result};
use rheum_audio::Renderer;
use rheum_engine::game::Game;
use rheum_engine::sound::{GameDriver, SoundEvent, SoundSetup};
use rheum_frontend::Plugs;
use rheum_frontend::controls::sound_channel;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, Attachments, floats, render_stereo};
use crate::command_line::Flag;
use crate::player::PageFlags;
use crate::sound_orders::SoundOrder;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Call {
    /// With the built game.
    Open {
        flags: Vec<Flag>,
    },
    /// `orders` is the text that the player has given.
    Obey {
        orders: String,
        rate_hz: u32,
    },
    Render {
        frames: usize,
    },
}

struct Running {
    run: u32,
    events: Sender<SoundEvent>,
    renderer: Renderer,
    frames_made: u64,
}

#[derive(Default)]
pub(crate) struct State {
    game: Option<(Game, SoundSetup)>,
    running: Option<Running>,
}

impl State {
    pub(crate) fn answer(&mut self, call: Call, mut attachments: Attachments) -> Result<Answer> {
        match call {
            Call::Open { flags } => {
                let setup = PageFlags::read(&flags, &mut Vec::new())?.music.setup()?;
                self.game = Some((Game::from_package(&attachments.take()?)?, setup));
            }
            Call::Obey { orders, rate_hz } => {
                let orders: Vec<_> = serde_json::from_str(&orders)?;
                orders.into_iter().try_for_each(|order| self.obey(order, rate_hz))?;
            }
            Call::Render { frames } => {
                return Ok(self.running.as_mut().map(|it| it.render(frames)).unwrap_or_default());
            }
        }
        Ok(Answer::default())
    }

    fn obey(&mut self, order: SoundOrder, rate_hz: u32) -> Result<()> {
        let (game, setup) = self.game.as_ref().context("no game is open")?;
        match order {
            SoundOrder::Begin { run, device, events } => {
                let device = Plugs::default().device(&device).context("there is no such device")?;
                let first: Vec<_> = events.into_iter().filter_map(|it| it.restore(game)).collect();
                let (events, driver) = sound_channel(GameDriver::new(&device, setup), &first);
                let renderer = Renderer::new(driver, rate_hz)?;
                self.running = Some(Running { run, events, renderer, frames_made: 0 });
            }
            SoundOrder::Play(events) => {
                let running = self.running.as_ref().context("no driver has begun")?;
                for event in events.into_iter().filter_map(|it| it.restore(game)) {
                    running.events.send(event).ok().context("the driver has gone")?;
                }
            }
            SoundOrder::End => self.running = None,
        }
        Ok(())
    }
}

impl Running {
    fn render(&mut self, frames: usize) -> Answer {
        let sound = render_stereo(&mut self.renderer, frames);
        self.frames_made += sound.len() as u64;
        let made = self.frames_made as f64 / f64::from(self.renderer.rate_hz());
        Answer::of(json!({ "run": self.run, "made": made })).with(floats(sound.into_flattened()))
    }
}
