//! Checks on rows that are `unique` or `required`, and on the themes of the whole pack.

use super::Checker;
use crate::content::*;

impl Checker<'_, '_> {
    pub(super) fn set_pieces(&mut self) {
        let tables = self.tables;
        self.each(&tables.machines, Checker::machine_as_set_piece);
        self.each(&tables.plots, Checker::plot_as_set_piece);
        self.each(&tables.hordes, Checker::horde_as_set_piece);
        self.depths_for_all();
        self.themes();
    }

    fn themes(&mut self) {
        let tables = self.tables;
        let listed = tables.listed_themes();
        self.word = "pack";
        self.name = "";
        let is_stray = |word: &&str| *word != Themes::DEFAULT && !listed.contains(word);
        for word in tables.pack.theme.words().filter(is_stray) {
            if let Some(spelling) = nearest(word, listed.iter().copied()) {
                self.report(
                    "theme",
                    format_args!("no profile lists the theme `{word}`"),
                    spelling,
                    None,
                );
            }
        }
        if let Some(word) = listed.into_iter().nth(Themes::MOST) {
            let mut profiles = tables.profiles.iter().map(|(_, profile)| profile);
            let Some(last) = profiles.find(|it| it.themes.words().any(|own| own == word)) else {
                return;
            };
            self.word = Profile::WORD;
            self.name = last.key();
            let cause = format_args!("the profiles list over {} themes", Themes::MOST);
            self.report("themes", cause, "let some rows share a theme", None);
        }
    }

    fn machine_as_set_piece(&mut self, machine: &MachineKind) {
        self.require(
            !machine.required || machine.stands_alone(),
            "required",
            "it guards a door or receives an item, so only another machine can send for it",
            "make that machine `required`",
        );
        if let Some(role) = &machine.door {
            self.require_usual_machine(role, "door.role");
        }
        for (name, part) in &machine.parts {
            if let Some(role) = &part.hand_to {
                self.require_usual_machine(role, &format!("parts.{name}.hand_to.role"));
            }
        }
    }

    fn plot_as_set_piece(&mut self, plot: &PlotKind) {
        for place in &plot.places {
            if let Some(role) = &place.machine {
                self.require_usual_machine(role, &format!("places.{}.machine.role", place.name));
            }
        }
    }

    fn horde_as_set_piece(&mut self, horde: &Horde) {
        self.require(
            !horde.unique || horde.role.is_none(),
            "unique",
            "a horde with a role comes whenever it is sent for",
            "make the machine or the plot that sends for it `unique`",
        );
    }

    /// What cannot do without a machine of a role needs one that any level may draw.
    fn require_usual_machine(&mut self, role: &Role, path: &str) {
        let mut machines = self.tables.machines_with(role).peekable();
        if machines.peek().is_some() && machines.all(|(_, row)| row.unique || row.required) {
            let cause = format_args!(
                "every machine of role `{}` is `unique` or `required`, so none may be left for it",
                role.role
            );
            self.report(path, cause, "move those words from such a machine to this row", None);
        }
    }

    /// A level has one profile and one plot, so each that is met once in every run needs a depth that
    /// those before it cannot all take.
    fn depths_for_all(&mut self) {
        let tables = self.tables;
        let all = tables.list_once_in_every_run();
        for (nth, once) in all.iter().enumerate() {
            if matches!(once.piece, SetPiece::Machine(_)) {
                continue;
            }
            let is_own = |depth: u8| once.depths.iter().any(|&(own, _)| own == depth);
            let rivals = all[..nth].iter().filter(|other| {
                other.piece.is_of_same_kind(once.piece)
                    && other.depths.iter().any(|&(depth, _)| is_own(depth))
            });
            let Some(last) = rivals.clone().next_back() else { continue };
            self.word = once.piece.row().word();
            self.name = tables.info(once.piece.row()).key();
            let rival = tables.info(last.piece.row()).key();
            let cause = format_args!("`{rival}` is required too, and may leave it no depth");
            let mend = "give it more depths, or others";
            self.require(rivals.count() < once.depths.len(), "depth", cause, mend);
        }
    }
}
