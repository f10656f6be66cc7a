//! What a player can do in a group, and from where.

use super::chart::Chart;
use super::patches::Patch;
use super::rules::{Rule, Source};
use super::{Bits, Unit};
use crate::content::Cue;
use crate::grid::Pos;
use crate::level::{ItemId, ItemSource, Level, Trigger};
use crate::reach::stance::throwing_place;
use crate::reach::{Circuit, DeedId, Fault, FaultKind, Means};
use crate::rules::{self, Toll};

/// One thing that a player can do in a group.
pub(in crate::reach) struct GroupOption {
    pub what: What,
    /// The rules that it trips.
    pub(super) rules: Bits,
    pub spots: Vec<Spot>,
    /// Those of its rules that may be set off with the player elsewhere, and when.
    pub(super) remote: (Bits, Remote),
    /// For a lock, the options that take its keys, and those that spend them.
    pub(super) keys: Bits,
    pub(super) spenders: Bits,
    /// For putting back, the option that takes the item.
    pub(super) taking: Option<usize>,
    /// Whether it can be done only once.
    pub(super) is_once: bool,
    /// For how many turns its trigger is deaf afterwards.
    pub(super) busy: u32,
    pub(super) toll: Toll,
}

/// What an option is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::reach) enum What {
    Deed(DeedId),
    /// The taking of a key that lies outside the group.
    Fetch(DeedId),
    /// A gate is pushed open from its far side.
    Push,
    /// A one-way cell is passed, to this cell and place.
    Pass(Pos, usize),
}

/// When a rule may be set off from afar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Remote {
    /// By a monster, a fire or a scroll: at any time.
    Always,
    /// By something thrown: if one could fly to it.
    InRange,
}

/// One way to take an option.
#[derive(Clone, Copy, Debug)]
pub(in crate::reach) struct Spot {
    pub at: Pos,
    pub from: Pos,
    pub posture: Posture,
    /// The place of `from`.
    pub(super) place: usize,
    /// The patch of `at`.
    pub(super) patch: Option<usize>,
    /// The rules that it trips there.
    pub(super) rules: Bits,
}

/// How a player stands to a deed's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::reach) enum Posture {
    On,
    /// Beside it, while it is solid.
    Against,
    /// Beside it, while it is a stand.
    AtStand,
    /// Some way off, with something to throw or a guardian to lead.
    Afar,
    /// Wherever the spot says, whatever the cell is.
    Any,
}

/// Lists the options of a unit, and charts the places that they are taken from.
pub(super) struct Lister<'a> {
    pub level: &'a Level,
    pub circuit: &'a Circuit,
    pub unit: &'a Unit,
    pub rules: &'a [Rule],
    pub matter: Bits,
    pub patches: &'a [Patch],
    pub chart: &'a mut Chart,
}

impl Lister<'_> {
    pub fn list(mut self) -> Result<Vec<GroupOption>, Fault> {
        let level = self.level;
        let mut options = Vec::with_capacity(self.unit.deeds.len());
        for &deed in &self.unit.deeds {
            options.extend(self.of_deed(deed)?);
        }
        for &(deed, from) in &self.unit.fetched {
            let mut option = GroupOption { is_once: true, ..GroupOption::new(What::Fetch(deed)) };
            if let Some(from) = from {
                self.add_spot(&mut option, from, from, Posture::Any)?;
            }
            options.push(option);
        }
        for (nth, rule) in self.rules.iter().enumerate() {
            let Source::Push(lock) = rule.source else { continue };
            let lock = &level.locks[lock];
            let mut option = GroupOption { rules: Bits::one(nth), ..GroupOption::new(What::Push) };
            for &at in &lock.cells {
                for from in at.beside().into_iter().filter(|from| lock.far_side.contains(from)) {
                    self.add_spot(&mut option, at, from, Posture::Against)?;
                }
            }
            options.push(option);
        }
        for way in &self.unit.one_ways {
            let Some(place) = self.chart.place_at(way.to)? else {
                return Err(FaultKind::Stranded.at(way.to));
            };
            let mut option = GroupOption::new(What::Pass(way.to, place));
            self.add_spot(&mut option, way.at, way.from, Posture::Against)?;
            options.push(option);
        }
        if options.len() > Bits::MOST {
            return Err(FaultKind::TooIntricate.at(self.unit.at));
        }
        self.link(&mut options);
        Ok(options)
    }

    /// None for a deed that has no bearing on the group.
    fn of_deed(&mut self, id: DeedId) -> Result<Option<GroupOption>, Fault> {
        let level = self.level;
        let deed = &self.circuit.deeds[id];
        let rules = deed.cells.iter().fold(Bits::NONE, |all, &at| all | self.tripped(id, at));
        let is_vital = |item: ItemId| level.content()[level.items[item].goods.kind].vital;
        if rules.is_empty() && !deed.means.taken().is_some_and(is_vital) {
            return Ok(None);
        }
        let wires = || rules.iter().filter_map(|rule| self.unit.wires.get(rule).copied());
        let can_come_again =
            wires().any(|wire| level.wires[wire].repeats) || self.unit.has_logic(level);
        let busy = wires().filter(|_| can_come_again).map(|wire| rules::busy_turns(level, wire));
        let mut option = GroupOption {
            rules,
            remote: self.remote(id, rules),
            is_once: matches!(
                deed.means,
                Means::Take(_) | Means::Unlock { .. } | Means::Burn { .. } | Means::Cue(Cue::Found)
            ),
            busy: busy.max().unwrap_or(0),
            toll: self.circuit.toll_of(level, id),
            ..GroupOption::new(What::Deed(id))
        };
        for &at in &deed.cells {
            self.add_spots_by_hand(&mut option, deed.means, at)?;
            if deed.means.lock().is_some() {
                option.spots.retain(|spot| !level.gives_to_a_push(spot.at, spot.from));
            }
        }
        // A trap, or a cell that is reached only by swimming, is off the chart, and no safer for that.
        let is_uncharted = |at: &Pos| {
            !option.spots.iter().any(|spot| self.chart.places[spot.place].cells.has(*at))
        };
        if option.spots.is_empty()
            || (deed.means.is_underfoot() && deed.cells.iter().any(is_uncharted))
        {
            option.remote = (rules, Remote::Always);
        }
        self.add_spots_afar(&mut option, id)?;
        Ok(Some(option))
    }

    /// The rules that matter, and that a deed trips at one of its cells.
    fn tripped(&self, id: DeedId, at: Pos) -> Bits {
        let means = self.circuit.deeds[id].means;
        let is_tripped = |trigger: &Trigger| match means {
            Means::Take(_) => trigger.is_cued(Cue::TakenFrom, at),
            Means::Cue(cue) if cue.account().is_underfoot => {
                trigger.is_underfoot() && trigger.cells().contains(&at)
            }
            Means::Cue(cue) => trigger.is_cued(cue, at),
            Means::Unlock { wire } => {
                let keys = self.level.wires[wire].trigger.keys();
                trigger.keys().contains(&keys[0]) && trigger.cells().contains(&at)
            }
            Means::Burn { .. } | Means::Cross { .. } => false,
        };
        self.matter.filter(|rule| match self.rules[rule].source {
            Source::Wire(wire) => is_tripped(&self.level.wires[wire].trigger),
            Source::Burn(deed) => deed == id,
            Source::Push(_) => false,
        })
    }

    fn remote(&self, id: DeedId, rules: Bits) -> (Bits, Remote) {
        let with_no_hand =
            || rules.filter(|rule| !rules::takes_a_hand(self.level, self.unit.wires[rule]));
        match self.circuit.deeds[id].means {
            Means::Cue(Cue::Pressed) => (with_no_hand(), Remote::Always),
            Means::Cue(Cue::Burned | Cue::Found | Cue::Weighed) => (rules, Remote::Always),
            Means::Burn { .. } => (rules, Remote::Always),
            Means::Cue(Cue::Bumped) => (with_no_hand(), Remote::InRange),
            Means::Cue(Cue::Defeated | Cue::ReturnedTo) => (rules, Remote::InRange),
            // Any of several prizes springs the one trap.
            Means::Take(_) if self.circuit.is_awaited(id) => (rules, Remote::InRange),
            Means::Take(_)
            | Means::Unlock { .. }
            | Means::Cross { .. }
            | Means::Cue(Cue::Entered | Cue::TakenFrom | Cue::Unlocked) => {
                (Bits::NONE, Remote::InRange)
            }
        }
    }

    fn add_spots_by_hand(
        &mut self,
        option: &mut GroupOption,
        means: Means,
        at: Pos,
    ) -> Result<(), Fault> {
        let (on, beside) = match means {
            Means::Take(_) | Means::Cue(Cue::ReturnedTo) => (true, Some(Posture::AtStand)),
            Means::Cue(Cue::Entered | Cue::Pressed | Cue::Defeated) => (true, None),
            Means::Unlock { .. } | Means::Cue(Cue::Bumped) => (false, Some(Posture::Against)),
            Means::Cue(Cue::Found) => (false, Some(Posture::Any)),
            Means::Cue(Cue::TakenFrom | Cue::Unlocked | Cue::Burned | Cue::Weighed)
            | Means::Burn { .. }
            | Means::Cross { .. } => (false, None),
        };
        if on {
            self.add_spot(option, at, at, Posture::On)?;
        }
        let may_be_solid = self.level.terrain.is(at, crate::content::Traits::SOLID)
            || self.patches.iter().any(|patch| patch.cells.has(at));
        if let Some(posture) = beside
            && (may_be_solid || posture == Posture::Any)
        {
            for from in at.beside() {
                self.add_spot(option, at, from, posture)?;
            }
        }
        Ok(())
    }

    /// Adds the spots from which a deed may be done with a tool or a guardian. Whether it can be is
    /// seen when it is tried.
    fn add_spots_afar(&mut self, option: &mut GroupOption, id: DeedId) -> Result<(), Fault> {
        let level = self.level;
        let deed = &self.circuit.deeds[id];
        let Some(machine) = deed.machine else { return Ok(()) };
        let has_a_missile = || {
            let mut items =
                self.unit.deeds.iter().filter_map(|&it| self.circuit.deeds[it].means.taken());
            items.any(|item| {
                let item = &level.items[item];
                item.source == ItemSource::Prop && !level.content()[item.goods.kind].vital
            })
        };
        let is_led = deed.means == Means::Cue(Cue::Weighed);
        let is_thrown = matches!(deed.means, Means::Burn { .. })
            || (matches!(deed.means, Means::Cue(Cue::Pressed | Cue::Bumped)) && has_a_missile());
        if !is_led && !is_thrown {
            return Ok(());
        }
        let at = deed.cells[0];
        let mut ground = rules::safe_ground(level.terrain.view(self.unit.window));
        if is_led {
            ground &= &level.machines[machine].cells.window(self.unit.window);
        }
        while let Some(from) =
            if is_led { ground.first() } else { throwing_place(&level.terrain, &ground, at) }
        {
            ground.remove(from);
            if let Some(place) = self.add_spot(option, at, from, Posture::Afar)? {
                ground -= &self.chart.places[place].cells;
            }
        }
        Ok(())
    }

    /// Adds a spot, unless one is as good. Gives its place, if one can ever stand there.
    fn add_spot(
        &mut self,
        option: &mut GroupOption,
        at: Pos,
        from: Pos,
        posture: Posture,
    ) -> Result<Option<usize>, Fault> {
        let Some(place) = self.chart.place_at(from)? else { return Ok(None) };
        let patch = self.patches.iter().position(|patch| patch.cells.has(at));
        let rules = match option.what {
            What::Deed(deed) => self.tripped(deed, at),
            What::Fetch(_) | What::Push | What::Pass(..) => option.rules,
        };
        let spot = Spot { at, from, posture, place, patch, rules };
        // Any cell of a guarded piece may be the first that is trodden.
        let is_as_good = |other: &Spot| {
            (other.place, other.patch, other.posture, other.rules) == (place, patch, posture, rules)
                && (posture != Posture::On || patch.is_none())
        };
        if !option.spots.iter().any(is_as_good) {
            option.spots.push(spot);
        }
        Ok(Some(place))
    }

    /// Tells each option which others take and spend what it needs.
    fn link(&self, options: &mut [GroupOption]) {
        let level = self.level;
        let deeds: Vec<_> =
            options.iter().map(|it| Some(&self.circuit.deeds[it.deed()?])).collect();
        let trigger_of = |nth: usize| match deeds[nth]?.means {
            Means::Unlock { wire } => Some(&level.wires[wire].trigger),
            Means::Take(_) | Means::Cue(_) | Means::Burn { .. } | Means::Cross { .. } => None,
        };
        for (nth, option) in options.iter_mut().enumerate() {
            if let Some(keys) = trigger_of(nth).map(Trigger::keys) {
                let is_key = |item| keys.contains(&item);
                option.keys = Bits::of(&deeds, |deed| {
                    deed.and_then(|it| it.means.taken()).is_some_and(is_key)
                });
                option.spenders = Bits::of(0..deeds.len(), |other| {
                    trigger_of(other).is_some_and(|it| {
                        !it.keeps_its_key() && it.keys().iter().copied().any(is_key)
                    })
                });
            }
            if let Some(deed) = deeds[nth]
                && deed.means == Means::Cue(Cue::ReturnedTo)
            {
                let takes = |it: &&crate::reach::circuit::Deed| {
                    it.means.taken().is_some() && deed.cells.contains(&it.cells[0])
                };
                option.taking = deeds.iter().position(|other| other.as_ref().is_some_and(takes));
            }
        }
    }
}

impl What {
    /// The deed that it is, if that is the group's own.
    pub fn own_deed(self) -> Option<DeedId> {
        if let What::Deed(deed) = self { Some(deed) } else { None }
    }
}

impl GroupOption {
    fn new(what: What) -> GroupOption {
        GroupOption {
            what,
            rules: Bits::NONE,
            spots: Vec::new(),
            remote: (Bits::NONE, Remote::InRange),
            keys: Bits::NONE,
            spenders: Bits::NONE,
            taking: None,
            is_once: false,
            busy: 0,
            toll: Toll::default(),
        }
    }

    /// The circuit's deed that it is.
    pub fn deed(&self) -> Option<DeedId> {
        match self.what {
            What::Deed(deed) | What::Fetch(deed) => Some(deed),
            What::Push | What::Pass(..) => None,
        }
    }
}

/// Lets each key that lies somewhere outside a machine be fetched from any of its arrivals.
pub(super) fn fetch_from_arrivals(chart: &Chart, options: &mut [GroupOption]) {
    let lies_outside =
        |it: &&mut GroupOption| matches!(it.what, What::Fetch(_)) && it.spots.is_empty();
    for option in options.iter_mut().filter(lies_outside) {
        for place in chart.arrivals.iter() {
            let Some(at) = chart.places[place].cells.first() else { continue };
            option.spots.push(Spot {
                at,
                from: at,
                posture: Posture::Any,
                place,
                patch: None,
                rules: Bits::NONE,
            });
        }
    }
}
