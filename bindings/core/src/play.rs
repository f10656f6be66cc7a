//! The game, a command at a time, and what its player knows.

use crate::grids::{NONE, number};
use crate::words::{self, written};
use crate::{Result, address};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use undercroft::bot::Bot;
use undercroft::content::InputError;
use undercroft::look::shows_items;
use undercroft::run::World;
use undercroft::sim::{Creature, Thing};
use undercroft::{Command, Dungeon, Ending, Game, Level, Pos, Rect, Scene, Size};

/// A game in progress. A clone is a game of its own.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Play {
    game: Game<World>,
    /// How many messages there had been before the last command.
    #[serde(skip)]
    told: Option<u64>,
    #[serde(skip)]
    bot: Bot,
}

/// The player's numbers.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Status {
    /// The column of their cell.
    pub x: i32,
    /// Its row.
    pub y: i32,
    /// Their health.
    pub health: i32,
    /// Their health when unhurt.
    pub full_health: i32,
    /// Their strength, with what states add.
    pub strength: i32,
    /// The turns that they can go without food.
    pub nutrition: i32,
    /// How hard their level is. On the trunk, that is its depth.
    pub depth: u8,
    /// How many turns have passed.
    pub turn: u32,
    /// What the run is worth so far.
    pub score: i64,
    /// `died`, `won` or `left`, once the run has ended.
    pub ending: Option<&'static str>,
}

/// What the player knows of some cells, as [`View::PLANES`] grids one after another.
pub struct View {
    /// The columns of each.
    pub width: usize,
    /// The rows of each.
    pub height: usize,
    /// The uppermost tile as it seems or is remembered, the category of any item, and the kind of any
    /// creature, each -1 for none; and then 1 for a cell that is in sight, or else 0.
    pub cells: Vec<i32>,
}

impl View {
    /// How many grids it has.
    pub const PLANES: usize = 4;
}

/// A command as run files have it: `"rest"`, `{"step": [1, 0]}`, `{"throw": [2, [10, 5]]}`.
pub fn command(value: &Value) -> Result<Command> {
    if value.get("cheat").is_some() {
        return Err(InputError::new("a cheat is no command here", "use the viewer for that").into());
    }
    words::read("command", value)
}

impl Clone for Play {
    fn clone(&self) -> Play {
        Play { game: self.game.clone(), told: self.told, bot: Bot::default() }
    }
}

impl Play {
    /// A new game, at the stairs up of one level of a dungeon.
    pub fn new(dungeon: &Dungeon, at: &str) -> Result<Play> {
        let first = dungeon.level_at(address(dungeon.content(), at)?)?;
        Ok(Play::of(Game::new(World::from(dungeon.clone()), first)))
    }

    /// A new game on one level alone.
    pub fn on(level: &Level) -> Play {
        Play::of(Game::new(World::from(level.clone()), level.clone()))
    }

    fn of(game: Game<World>) -> Play {
        Play { game, told: Some(0), bot: Bot::default() }
    }

    /// The engine's own game.
    pub fn game(&self) -> &Game<World> {
        &self.game
    }

    /// The player's level as it now is, with nothing hidden.
    pub fn level(&self) -> &Level {
        &self.game.scene().floor.level
    }

    /// Carries out a [`command`], and lets the world take its turn. Says whether it could be done.
    pub fn step(&mut self, value: &Value) -> Result<bool> {
        self.play(command(value)?)
    }

    /// As [`Play::step`], for a command that has been read already.
    pub fn play(&mut self, command: Command) -> Result<bool> {
        self.told = Some(self.game.scene().told);
        Ok(self.game.play(command)?)
    }

    /// What the bot would do now; none once it has nothing more to try, or the run has ended.
    pub fn bot_command(&mut self) -> Option<Value> {
        if self.game.scene().ending.is_some() {
            return None;
        }
        let command = self.bot.command(&self.game).ok()?;
        Some(written(self.game.scene().content(), &command))
    }

    /// The player's numbers.
    pub fn status(&self) -> Status {
        let scene = self.game.scene();
        let player = &scene.player;
        Status {
            x: scene.here().x,
            y: scene.here().y,
            health: player.body.health,
            full_health: player.body.full,
            strength: player.might(scene.content()),
            nutrition: player.nutrition,
            depth: self.game.depth(),
            turn: scene.turn,
            score: scene.score(),
            ending: scene.ending.as_ref().map(|ending| match ending {
                Ending::Died(_) => "died",
                Ending::Won => "won",
                Ending::Left => "left",
            }),
        }
    }

    /// What the player was told since just before the last command.
    pub fn messages(&self) -> Vec<String> {
        let scene = self.game.scene();
        scene.news(self.told.unwrap_or(scene.told)).map(ToString::to_string).collect()
    }

    /// All that the player knows but the map: their [`Status`], `address`, `states`, `pack` and
    /// `messages`, the `creatures` that they see, and the `things` that they know to lie about.
    pub fn state(&self) -> Value {
        let scene = self.game.scene();
        let mut pack = Vec::new();
        for (slot, thing) in scene.player.pack.iter().enumerate() {
            pack.push(describe_thing(scene, thing, json!({ "slot": slot, "worn": thing.is_worn })));
        }
        let lying = known_things(scene);
        let things = lying.map(|(at, thing)| describe_thing(scene, thing, json!({ "at": at })));
        let creatures = seen_creatures(scene).map(|creature| describe_creature(scene, creature));
        let states: Vec<_> = scene.player.body.all_states().map(|(state, _)| state).collect();

        let mut state = written(scene.content(), &self.status());
        state["address"] = self.game.address().text(scene.content()).into();
        state["states"] = written(scene.content(), &states);
        state["pack"] = pack.into();
        state["things"] = things.collect();
        state["creatures"] = creatures.collect();
        state["messages"] = self.messages().into();
        state
    }

    /// The cells within a radius of the player, who is in the middle; with none, the whole map.
    pub fn view(&self, radius: Option<u32>) -> Result<View> {
        let scene = self.game.scene();
        let floor = &scene.floor;
        let window = match radius {
            None => floor.level.size().rect(),
            Some(radius) if radius <= Size::LONGEST as u32 => {
                Rect::around(scene.here(), radius as i32)
            }
            Some(radius) => {
                let mend = format!("give one of at most {}, or none", Size::LONGEST);
                return Err(
                    InputError::new(format!("a radius of {radius} is too large"), mend).into()
                );
            }
        };
        let size = window.size();
        let place =
            |pos: Pos| ((pos.y - window.min.y) * size.width + pos.x - window.min.x) as usize;
        let mut cells = vec![NONE; View::PLANES * size.area()];
        let (tiles, rest) = cells.split_at_mut(size.area());
        let (items, rest) = rest.split_at_mut(size.area());
        let (creatures, in_sight) = rest.split_at_mut(size.area());

        in_sight.fill(0);
        for pos in window.cells() {
            let Some(Some(remembered)) = floor.memory.get(pos) else { continue };
            let is_seen = floor.sight.has(pos);
            let cell = if is_seen { floor.level.terrain.cell(pos) } else { remembered };
            tiles[place(pos)] = number(floor.seeming(pos, cell.top()));
            in_sight[place(pos)] = is_seen.into();
        }
        for (at, thing) in known_things(scene).filter(|(at, _)| window.contains(*at)) {
            items[place(*at)] = number(scene.content()[thing.goods.kind].category);
        }
        for creature in seen_creatures(scene).filter(|it| window.contains(it.body.at)) {
            creatures[place(creature.body.at)] = number(creature.monster.kind);
        }
        Ok(View { width: size.width as usize, height: size.height as usize, cells })
    }
}

fn known_things(scene: &Scene) -> impl Iterator<Item = &(Pos, Thing)> {
    let things = scene.floor.things.iter();
    things.filter(|(at, thing)| thing.is_known && shows_items(&scene.floor.level, *at))
}

fn seen_creatures(scene: &Scene) -> impl Iterator<Item = &Creature> {
    scene.floor.crowd.iter().filter(|creature| scene.sees(creature))
}

/// Adds to `fields` what the player knows of a thing. Its `kind` is null until they have learnt it.
fn describe_thing(scene: &Scene, thing: &Thing, mut fields: Value) -> Value {
    let content = scene.content();
    let kind = &content[thing.goods.kind];
    fields["name"] = scene.label(thing).name(content).into();
    fields["kind"] = scene.as_known(thing).map(|_| kind.key()).into();
    fields["category"] = content[kind.category].key().into();
    fields["quantity"] = thing.goods.quantity.into();
    fields
}

fn describe_creature(scene: &Scene, creature: &Creature) -> Value {
    let content = scene.content();
    json!({
        "id": creature.id,
        "kind": content[creature.monster.kind].key(),
        "name": creature.monster.name(content),
        "at": creature.body.at,
        "health": creature.body.health,
        "full_health": creature.body.full,
        "side": creature.side,
        "mood": creature.mood,
    })
}
