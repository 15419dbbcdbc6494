//! `window.ejecta.run`: plays script lines with the clock stopped, a few milliseconds at a time.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result};
use ejecta_formats::script::{self, Line, Statement};
use ejecta_session::host::Host;
use ejecta_sim::{Command, TICKS_PER_SECOND};
use wasm_bindgen::prelude::*;

use crate::host::Page;
use crate::{Sandbox, thrown};

const SLICE: Duration = Duration::from_millis(40);

pub(crate) type Run = VecDeque<Statement>;

#[wasm_bindgen]
impl Sandbox {
    /// Checks a whole script, and stops any link that is playing.
    #[wasm_bindgen(js_name = beginRun)]
    pub fn begin_run(&mut self, text: &str) -> Result<(), JsError> {
        (self.run, self.app.playback) = (Some(script::parse(text.as_bytes())?.into()), None);
        Ok(())
    }

    /// Plays a slice of it. Returns `{"report": …}`, `{"screenshot": NAME}`, `{}` or, at its end, nothing.
    #[wasm_bindgen(js_name = continueRun)]
    pub fn continue_run(&mut self) -> Result<Option<String>, JsError> {
        let Some(mut run) = self.run.take().filter(|run| !run.is_empty()) else { return Ok(None) };
        let result = self.play_slice(&mut run).map_err(thrown)?;
        self.run = Some(run);
        Ok(Some(result.to_string()))
    }
}

impl Sandbox {
    fn play_slice(&mut self, run: &mut Run) -> Result<serde_json::Value> {
        let (deadline, game) = (Page.now() + SLICE, &mut self.app.game);
        while let Some(mut statement) = run.pop_front_if(|_| Page.now() < deadline) {
            let (number, mut line) = (statement.number, statement.line.clone());
            let mut seconds = 0.0;
            match &mut statement.line {
                Line::Screenshot(path) => return Ok(serde_json::json!({"screenshot": path})),
                Line::Hold(held) => game.engine.direction.pass(*held),
                Line::Command(Command::Step(left @ 1..)) => {
                    let ticks = if game.engine.is_still() { *left } else { 1 };
                    (*left, line, seconds) = (
                        *left - ticks,
                        Line::Command(Command::Step(ticks)),
                        ticks as f32 / TICKS_PER_SECOND as f32,
                    );
                    game.engine.direction.pass(game.engine.direction.seconds_of(ticks));
                    run.push_front(statement);
                }
                _ => {}
            }
            let applied = game.engine.apply(&line).with_context(|| format!("line {number}"))?;
            game.engine.animate(seconds);
            if applied.outcome.is_some() {
                game.count_as_work();
            }
            if matches!(line, Line::Camera { .. } | Line::Glide { .. }) || game.engine.direction.is_gliding()
            {
                game.player.place(game.engine.camera());
            }
            if let Some(report) = applied.printout {
                return Ok(serde_json::json!({"report": report}));
            }
        }
        Ok(serde_json::json!({}))
    }
}
