//! The first screen: going on with a run, starting one, watching one, and the best scores. Files, the
//! date and chance all come from a [`Host`].

mod lists;
#[cfg(test)]
mod tests;

use super::map::Camera;
use super::menu::{Answer, Menu};
use super::screen::{ACCENT, PLAIN, Screen, WRONG};
use super::{App, Key, Play, Playback, key, sentence};
use crate::ShareCode;
use crate::content::Color;
use crate::grid::{Grid, Size};
use crate::look::{self, Look, Palette};
use crate::run::{Strictness, Summary, World};
use std::time::Duration;

/// Why a host could not do as it was asked. It is shown to the player.
pub type HostError = Box<dyn std::error::Error>;

/// What the first screen needs from whatever it runs in: a command with files, or a web page.
pub trait Host {
    /// The runs that are kept, the last played first.
    fn runs(&mut self) -> Vec<SavedRun>;
    /// A seed that nobody could foresee.
    fn random_seed(&mut self) -> u64;
    /// Today's date in UTC, as a number such as 20270104. It is the day's seed.
    fn today(&mut self) -> u64;
    /// Starts a run of a seed, at least as strict as this.
    fn start(&mut self, seed: u64, strictness: Strictness) -> Result<Play, HostError>;
    /// Goes on with the run of a name.
    fn resume(&mut self, name: &str) -> Result<Play, HostError>;
    /// Plays back the run of a name.
    fn watch(&mut self, name: &str) -> Result<Playback, HostError>;
}

/// A run that a [`Host`] keeps.
#[derive(Clone, Debug)]
pub struct SavedRun {
    /// What the host knows it by.
    pub name: String,
    /// When it was last played, for the player to read.
    pub date: String,
    /// How it stands.
    pub summary: Summary,
}

/// The first screen, and whatever is opened from it, as an [`App`].
pub struct FirstScreen {
    world: World,
    host: Box<dyn Host>,
    /// The runs of this world's pack.
    runs: Vec<SavedRun>,
    /// A level of the world, to lie behind the menu.
    backdrop: Option<Grid<Look>>,
    stage: Stage,
    /// When a menu was last shown. What is opened counts its time from then.
    opened_at: Duration,
}

enum Stage {
    Menu(Box<Menu<Pick>>),
    /// A seed is being typed.
    Typing(String),
    Playing(Box<Play>),
    Watching(Box<Playback>),
    Quit,
}

/// What can be chosen.
#[derive(Clone, PartialEq)]
enum Pick {
    Home,
    Resume(String),
    Watch(String),
    New,
    Seed,
    Daily,
    Unfinished,
    Replays,
    Scores,
    Quit,
}

impl FirstScreen {
    /// The first screen of a world's pack. It lists only the runs of that pack's title.
    pub fn new(world: World, host: Box<dyn Host>) -> FirstScreen {
        let backdrop = lists::backdrop_level(&world).map(|level| look::lit_overview(&level));
        let mut screen = FirstScreen {
            world,
            host,
            runs: Vec::new(),
            backdrop,
            stage: Stage::Quit,
            opened_at: Duration::ZERO,
        };
        screen.come_back();
        screen
    }

    /// Shows the first menu, with the runs as they now stand.
    fn come_back(&mut self) {
        self.runs = self.host.runs();
        let title = &self.world.content().pack.title;
        self.runs.retain(|run| *run.summary.title == **title);
        self.stage = Stage::Menu(Box::new(self.home()));
    }

    fn home(&mut self) -> Menu<Pick> {
        lists::home(&self.world, &self.runs, self.host.today())
    }

    fn choose(&mut self, pick: Pick) {
        match self.stage_for(pick) {
            Ok(stage) => self.stage = stage,
            Err(error) => self.complain(&error.to_string()),
        }
    }

    fn stage_for(&mut self, pick: Pick) -> Result<Stage, HostError> {
        Ok(match pick {
            Pick::Home => Stage::Menu(Box::new(self.home())),
            Pick::Resume(name) => playing(self.host.resume(&name)?),
            Pick::Watch(name) => Stage::Watching(Box::new(self.host.watch(&name)?)),
            Pick::New => {
                let seed = self.host.random_seed();
                playing(self.host.start(seed, Strictness::Relaxed)?)
            }
            Pick::Daily => {
                let seed = self.host.today();
                playing(self.host.start(seed, Strictness::Strict)?)
            }
            Pick::Seed => Stage::Typing(String::new()),
            Pick::Unfinished => Stage::Menu(Box::new(lists::unfinished(&self.runs))),
            Pick::Replays => Stage::Menu(Box::new(lists::replays(&self.runs))),
            Pick::Scores => Stage::Menu(Box::new(lists::scores(&self.runs))),
            Pick::Quit => Stage::Quit,
        })
    }

    fn start_typed(&mut self, typed: &str) {
        let local = self.world.share_code();
        let seed = typed.trim().parse::<ShareCode>().and_then(|code| code.agree(local));
        match seed
            .map_err(HostError::from)
            .and_then(|seed| self.host.start(seed, Strictness::Relaxed))
        {
            Ok(play) => self.stage = playing(play),
            Err(error) => self.complain(&error.to_string()),
        }
    }

    fn complain(&mut self, cause: &str) {
        let mut menu = Menu::new("That could not be done").with_way_back(Pick::Home);
        for text in sentence(cause).lines() {
            menu.add_text(text, WRONG);
        }
        self.stage = Stage::Menu(Box::new(menu));
    }

    fn opened(&mut self) -> Option<&mut dyn App> {
        match &mut self.stage {
            Stage::Playing(play) => Some(&mut **play),
            Stage::Watching(playback) => Some(&mut **playback),
            Stage::Menu(_) | Stage::Typing(_) | Stage::Quit => None,
        }
    }

    fn draw_backdrop(&self, screen: &mut Screen, palette: Palette) {
        const PERCENT_DARKENED: i32 = 45;
        let Some(looks) = self.backdrop.as_ref().filter(|_| palette.has_color()) else { return };
        let map = looks.size();
        let camera = Camera::on(map.rect().center(), screen.size().rect(), map);
        for pos in camera.window.within(map.rect()).cells() {
            let look = looks[pos].map(|color| color.toward(Color::hex(0), PERCENT_DARKENED));
            camera.change(screen, pos, |_| look);
        }
    }
}

fn playing(play: Play) -> Stage {
    Stage::Playing(Box::new(play.with_first_screen()))
}

impl App for FirstScreen {
    fn press(&mut self, key: Key) {
        match (&mut self.stage, key) {
            (Stage::Playing(play), _) => {
                play.press(key);
                if play.has_left() {
                    play.close();
                    // The run's file is let go of before it is read.
                    self.stage = Stage::Quit;
                    self.come_back();
                }
            }
            (Stage::Quit, _) | (_, Key::Interrupt) => self.stage = Stage::Quit,
            (Stage::Watching(playback), _) => {
                playback.press(key);
                if playback.has_quit() {
                    self.choose(Pick::Home);
                }
            }
            (Stage::Menu(menu), _) => {
                if let Answer::Chosen(pick) = menu.press(key) {
                    self.choose(pick);
                }
            }
            (Stage::Typing(_), Key::Escape | Key::Click(_)) => self.choose(Pick::Home),
            (Stage::Typing(typed), Key::Enter) => {
                let typed = std::mem::take(typed);
                self.start_typed(&typed);
            }
            (Stage::Typing(typed), _) => key.edit(typed),
        }
    }

    fn paste(&mut self, text: &str) {
        if let Stage::Typing(typed) = &mut self.stage {
            key::paste_into(typed, text);
        } else if let Some(app) = self.opened() {
            app.paste(text);
        }
    }

    fn tick(&mut self, now: Duration) -> bool {
        let time = now.saturating_sub(self.opened_at);
        let Some(app) = self.opened() else {
            self.opened_at = now;
            return false;
        };
        app.tick(time)
    }

    fn draw(&mut self, size: Size, palette: Palette) -> Screen {
        if let Some(app) = self.opened() {
            return app.draw(size, palette);
        }
        let mut screen = Screen::new(size);
        self.draw_backdrop(&mut screen, palette);
        match &mut self.stage {
            Stage::Menu(menu) => menu.draw(&mut screen),
            Stage::Typing(typed) => {
                let mut prompt =
                    Menu::new("Play a seed").with_width(lists::HOME_WIDTH).with_way_back(());
                prompt.add_text("Type a number or a share code, then Enter.", PLAIN);
                prompt.add_gap();
                prompt.add_text(format!("{typed}_"), ACCENT);
                prompt.draw(&mut screen);
            }
            Stage::Playing(_) | Stage::Watching(_) | Stage::Quit => {}
        }
        screen
    }

    fn has_quit(&self) -> bool {
        match &self.stage {
            Stage::Playing(play) => play.has_quit(),
            Stage::Quit => true,
            Stage::Menu(_) | Stage::Typing(_) | Stage::Watching(_) => false,
        }
    }

    fn close(&mut self) -> String {
        self.opened().map_or_else(|| "Farewell.".into(), App::close)
    }
}
