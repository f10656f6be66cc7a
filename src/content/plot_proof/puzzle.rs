//! The states of a plot, and the moves between them. Every deed is optional.
//!
//! Two rules keep the states few, and change no verdict. A token whose gates have all been pushed
//! open counts as taken. And a shortcut or a secret door is not remembered if its two ends are
//! joined for good by other ways.

use super::PlaceSet;
use crate::content::{PlaceId, PlotKind, TokenId, TokenKind, Way, WayId};
use crate::search::{Puzzle, Transition};

/// One thing that a player does in a plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlotMove {
    /// Goes along a way, and opens it if it is a shortcut or gives at a push.
    Cross {
        /// The way.
        way: WayId,
        /// The end that is reached.
        to: PlaceId,
    },
    /// Takes a key or a tool, works a switch, or defeats guards.
    Take(TokenId),
    /// Works a toggle.
    Flip(TokenId),
    /// Spends a shared key on a way's door.
    Unlock(WayId),
    /// Arrives at some stairs from elsewhere: by a teleport, or by a fall and a climb.
    TurnUp(PlaceId),
}

/// Where the player is, and all that has been done. The sets have a bit for each gift, token or way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct PlotState {
    place: u8,
    gifts_taken: u16,
    /// The tokens that are had for good, and the toggles that are on.
    tokens_on: u16,
    /// The shortcuts that have been opened, and the doors that a shared key has been spent on.
    ways_unlatched: u32,
    /// The gates that stand open from a push, whatever their tokens say.
    ways_pushed: u32,
    /// The hidden and dangerous ways that have been crossed, and so can be again.
    ways_known: u32,
}

impl PlotState {
    pub fn place(self) -> PlaceId {
        PlaceId(self.place.into())
    }

    fn moved_to(self, place: PlaceId) -> PlotState {
        PlotState { place: place.0 as u8, ..self }
    }
}

/// A plot, laid out for the search.
pub(super) struct PlotPuzzle<'a> {
    ways: Vec<WayRule<'a>>,
    gifts: Vec<Gift>,
    /// The stairs at which the player may turn up.
    arrivals: &'static [PlaceId],
}

/// One way, with what it hangs on as sets of tokens.
struct WayRule<'a> {
    id: WayId,
    way: &'a Way,
    bit: u32,
    /// Without any shared key.
    needs: u16,
    unless: u16,
    has_toggle: bool,
    shared_key: Option<TokenId>,
    far_side: Option<PlaceId>,
}

/// One token in one place.
struct Gift {
    token: TokenId,
    kind: GiftKind,
    place: PlaceId,
    bit: u16,
    /// The ways that hang on its token.
    ways: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum GiftKind {
    Lasting,
    SharedKey,
    Toggle,
}

type Found = Vec<Transition<PlotState, PlotMove>>;

impl Puzzle for PlotPuzzle<'_> {
    type State = PlotState;
    type Move = PlotMove;

    fn moves(&self, &state: &PlotState, found: &mut Found) {
        for gift in self.gifts.iter().filter(|gift| gift.place == state.place()) {
            found.extend(self.use_gift(gift, state));
        }
        for rule in &self.ways {
            found.extend(self.use_way(rule, state));
            found.extend(self.unlock(rule, state));
        }
        for &stairs in self.arrivals {
            let to = state.moved_to(stairs);
            found.push(Transition { by: PlotMove::TurnUp(stairs), to, is_sure: false });
        }
    }
}

impl<'a> PlotPuzzle<'a> {
    /// The plot as it is played.
    pub fn whole(plot: &'a PlotKind, far_sides: &[Option<PlaceId>]) -> PlotPuzzle<'a> {
        let mut puzzle = PlotPuzzle::from_the_start(plot);
        for rule in &mut puzzle.ways {
            rule.far_side = far_sides[rule.id.0];
        }
        PlotPuzzle { arrivals: &[PlaceId::GOAL, PlaceId::START], ..puzzle }
    }

    /// The plot with one way walled up, for a player who comes from above and pushes no gate.
    pub fn without(plot: &'a PlotKind, way: WayId) -> PlotPuzzle<'a> {
        let mut puzzle = PlotPuzzle::from_the_start(plot);
        puzzle.ways.retain(|rule| rule.id != way);
        puzzle
    }

    fn from_the_start(plot: &'a PlotKind) -> PlotPuzzle<'a> {
        let passable = plot.ways_with_ids().filter(|(_, way)| !way.window);
        let ways: Vec<_> = passable.map(|(id, _)| WayRule::of(plot, id)).collect();
        let mut gifts = Vec::new();
        for (place, row) in plot.places_with_ids() {
            for &token in &row.gives {
                let hanging = ways.iter().filter(|rule| rule.way.tokens().any(|own| own == token));
                let ways = hanging.fold(0, |ways, rule| ways | rule.bit);
                let kind = GiftKind::of(plot, token);
                gifts.push(Gift { token, kind, place, bit: 1 << gifts.len(), ways });
            }
        }
        PlotPuzzle { ways, gifts, arrivals: &[] }
    }

    fn use_gift(
        &self,
        gift: &Gift,
        mut state: PlotState,
    ) -> Option<Transition<PlotState, PlotMove>> {
        if state.gifts_taken & gift.bit != 0 {
            return None;
        }
        let by = match gift.kind {
            GiftKind::Lasting | GiftKind::SharedKey => {
                self.take(gift, &mut state);
                PlotMove::Take(gift.token)
            }
            GiftKind::Toggle => {
                state.tokens_on ^= token_bit(gift.token);
                state.ways_pushed &= !gift.ways;
                PlotMove::Flip(gift.token)
            }
        };
        Some(Transition { by, to: state, is_sure: true })
    }

    fn take(&self, gift: &Gift, state: &mut PlotState) {
        state.gifts_taken |= gift.bit;
        if gift.kind == GiftKind::Lasting {
            state.tokens_on |= token_bit(gift.token);
        }
        for rule in self.ways.iter().filter(|rule| gift.ways & rule.bit != 0) {
            if rule.is_opened(*state) {
                state.ways_pushed &= !rule.bit;
            }
        }
    }

    fn use_way(&self, rule: &WayRule, state: PlotState) -> Option<Transition<PlotState, PlotMove>> {
        let way = rule.way;
        let to = rule.leads_from(state.place())?;
        let mut after = state.moved_to(to);
        if !rule.is_open(state) {
            let opens_shortcut = way.shortcut
                && state.place() == way.from
                && rule.shared_key.is_none()
                && rule.is_met(state);
            if opens_shortcut {
                if !self.joins_for_good(way, state) {
                    after.ways_unlatched |= rule.bit;
                }
            } else if rule.far_side == Some(state.place()) {
                self.push(rule, &mut after);
            } else {
                return None;
            }
        }
        let is_sure = rule.is_sure(state);
        if !is_sure && !self.joins_for_good(way, state) {
            after.ways_known |= rule.bit;
        }
        Some(Transition { by: PlotMove::Cross { way: rule.id, to }, to: after, is_sure })
    }

    fn push(&self, rule: &WayRule, state: &mut PlotState) {
        state.ways_pushed |= rule.bit;
        let lasting = self.ways.iter().filter(|rule| !rule.has_toggle);
        let pushed_for_good = lasting.fold(0, |ways, rule| ways | rule.bit) & state.ways_pushed;
        for gift in &self.gifts {
            if gift.kind == GiftKind::Lasting && gift.ways & !pushed_for_good == 0 {
                self.take(gift, state);
            }
        }
    }

    /// A key can be spent on a door that is then left alone.
    fn unlock(&self, rule: &WayRule, state: PlotState) -> Option<Transition<PlotState, PlotMove>> {
        let key = rule.shared_key?;
        rule.leads_from(state.place())?;
        let can_unlock = !rule.is_open(state)
            && rule.is_met(state)
            && (!rule.way.shortcut || state.place() == rule.way.from)
            && self.holds(key, state);
        let to = PlotState { ways_unlatched: state.ways_unlatched | rule.bit, ..state };
        can_unlock.then_some(Transition { by: PlotMove::Unlock(rule.id), to, is_sure: true })
    }

    /// Whether more copies of a shared key have been taken than spent.
    fn holds(&self, key: TokenId, state: PlotState) -> bool {
        let copies = self.gifts.iter().filter(|gift| gift.token == key);
        let taken = copies.filter(|gift| state.gifts_taken & gift.bit != 0).count();
        let doors = self.ways.iter().filter(|rule| rule.shared_key == Some(key));
        taken > doors.filter(|rule| state.ways_unlatched & rule.bit != 0).count()
    }

    /// Whether the ends of a way are joined by sure ways that go in both directions and never shut.
    fn joins_for_good(&self, way: &Way, state: PlotState) -> bool {
        let is_lasting = |rule: &&WayRule| {
            !rule.has_toggle && !rule.way.one_way && rule.is_sure(state) && rule.is_open(state)
        };
        let mut joined = PlaceSet::of(way.from);
        loop {
            let before = joined;
            for WayRule { way: other, .. } in self.ways.iter().filter(is_lasting) {
                if joined.has(other.from) || joined.has(other.to) {
                    joined = joined | PlaceSet::of(other.from) | PlaceSet::of(other.to);
                }
            }
            if joined == before {
                return joined.has(way.to);
            }
        }
    }
}

impl<'a> WayRule<'a> {
    fn of(plot: &'a PlotKind, id: WayId) -> WayRule<'a> {
        let way = &plot[id];
        let is_shared = |&token: &TokenId| GiftKind::of(plot, token) == GiftKind::SharedKey;
        let set_of = |tokens: &[TokenId]| {
            let kept = tokens.iter().filter(|token| !is_shared(token));
            kept.fold(0, |set, &token| set | token_bit(token))
        };
        WayRule {
            id,
            way,
            bit: 1 << id.0,
            needs: set_of(&way.needs),
            unless: set_of(&way.unless),
            has_toggle: way.tokens().any(|token| GiftKind::of(plot, token) == GiftKind::Toggle),
            shared_key: plot.shared_key_of(id),
            far_side: None,
        }
    }

    /// Where it leads from a place, once it is open.
    fn leads_from(&self, place: PlaceId) -> Option<PlaceId> {
        if self.way.one_way && place != self.way.from { None } else { self.way.other_end(place) }
    }

    /// Whether its tokens are as it needs them, any shared key aside.
    fn is_met(&self, state: PlotState) -> bool {
        self.needs & !state.tokens_on == 0 && self.unless & state.tokens_on == 0
    }

    /// Whether it is open with no push.
    fn is_opened(&self, state: PlotState) -> bool {
        let has_latch = self.way.shortcut || self.shared_key.is_some();
        self.is_met(state) && (!has_latch || state.ways_unlatched & self.bit != 0)
    }

    fn is_open(&self, state: PlotState) -> bool {
        self.is_opened(state) || state.ways_pushed & self.bit != 0
    }

    fn is_sure(&self, state: PlotState) -> bool {
        !(self.way.hidden || self.way.danger) || state.ways_known & self.bit != 0
    }
}

impl GiftKind {
    fn of(plot: &PlotKind, token: TokenId) -> GiftKind {
        match plot[token].is {
            Some(TokenKind::SharedKey) => GiftKind::SharedKey,
            Some(TokenKind::Toggle) => GiftKind::Toggle,
            Some(TokenKind::Key | TokenKind::Switch | TokenKind::Guards | TokenKind::Tool)
            | None => GiftKind::Lasting,
        }
    }
}

fn token_bit(token: TokenId) -> u16 {
    1 << token.0
}
