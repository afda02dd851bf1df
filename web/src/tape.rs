//! Plays a tape as fast as possible, to hold a browser to the program's goldens and to time it.

use std::sync::Arc;

use anyhow::{Context, Result};
use rheum_audio::{Trace, write_trace};
use rheum_engine::game::Game;
use rheum_engine::session::{ReplayEvent, Saves, Session, SessionDisplay};
use rheum_engine::sound::{SoundRecording, SoundSetup};
use rheum_engine::world::{Locale, World};
use rheum_frontend::Plugs;
use rheum_frontend::flags::chosen_backend;
use rheum_frontend::input::{Art, Look, Motion};
use rheum_frontend::tape::{Mark, Tape};
use rheum_video::Settings;
use serde::Deserialize;
use serde_json::json;

use crate::answer::{Answer, Attachments};

/// The parts of a golden's file name: a shot, a mode and `png`; or a listen, a device and `trace`.
type Golden = (String, String, String);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Call {
    /// With the built game and the tape. Every tick is drawn and converted for `video`, and the answer has
    /// a file for each of the `goldens`.
    Play { video: String, goldens: Vec<Golden> },
}

pub(crate) fn answer(
    Call::Play { video, goldens }: Call,
    mut attachments: Attachments,
) -> Result<Answer> {
    let (game, plugs) = (Arc::new(Game::from_package(&attachments.take()?)?), Plugs::default());
    let tape = Tape::read(&attachments.take()?)?;
    let mut session = Session::new(World::new(game.clone()), Saves::in_memory());
    let backend = chosen_backend(Some(&video), &plugs)?;
    let mut display = SessionDisplay::new(backend, Settings::default(), &session)?;
    let (mut files, mut ticks) = (vec![Vec::new(); goldens.len()], 0_u64);
    let mut recording = SoundRecording::default();
    let mut events = tape.events(&game)?.into_iter();
    for played in 0.. {
        for Mark { name, events: span } in &tape.marks {
            let is_due = |(of, _, extension): &Golden| {
                span.end == played && of == name && (extension == "png") == span.is_empty()
            };
            for ((_, hardware, _), file) in goldens.iter().zip(&mut files).filter(|it| is_due(it.0))
            {
                *file = if span.is_empty() {
                    picture(&session, hardware, &plugs)?
                } else {
                    trace(&recording, hardware, &plugs)?
                };
            }
        }
        if let Some(listen) = tape.marks.iter().find(|it| it.events.contains(&played)) {
            if listen.events.start == played {
                recording = SoundRecording::default();
            }
            recording.add_tick(session.world());
        }
        match events.next() {
            None => break,
            Some(ReplayEvent::Replace(world)) => session.replace_world(*world),
            Some(tick) => {
                session.replay([tick]);
                session.tick();
                display.update(&mut session)?;
                ticks += 1;
            }
        }
    }
    let value = json!({ "ticks": ticks, "isOver": session.world().story().is_over });
    Ok(Answer { value, attachments: files })
}

fn picture(session: &Session, mode: &str, plugs: &Plugs) -> Result<Vec<u8>> {
    let art = Art::of_world("shot", session.world().clone(), &mut Locale::default());
    let display =
        art.display(chosen_backend(Some(mode), plugs)?, &Look::default(), Motion::Still)?;
    Ok(display.show()?.picture.to_png())
}

fn trace(recording: &SoundRecording, device: &str, plugs: &Plugs) -> Result<Vec<u8>> {
    let device = plugs.device(device).with_context(|| format!("there is no device {device}"))?;
    let mut file = Vec::new();
    write_trace(Trace::record(recording.perform(&device, &SoundSetup::default()))?, &mut file)?;
    Ok(file)
}
