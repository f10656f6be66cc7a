// The user's works, and which of them is in hand. Nothing that is opened replaces any of them.

import { batch, signal, type Signal } from "@preact/signals";
import { FIRST_EXAMPLE, isExample } from "./examples";
import { complain } from "./notice";
import { newId } from "./store/id";
import * as store from "./store/works";
import { FIRST_VIEW, type Draft, type Tables, type View, type Work } from "./work";

export class Shelf {
  readonly works = signal(store.readWorks());
  readonly work: Signal<Work>;
  readonly view: Signal<View>;
  /** How many times a work has been opened. It may be the same one again, at another view. */
  readonly openings = signal(0);
  /** The views that this tab has had. They serve in a browser that allows no storage. */
  private readonly views = new Map<string, View>();

  /** Starts with a draft if there is one, or else where the user left off. */
  constructor(draft: Draft | undefined) {
    const last = store.lastOf(this.works.value);
    const work = draft ? this.workOf(draft) : (last ?? this.workOf(FIRST_EXAMPLE));
    this.work = signal(work);
    this.view = signal(FIRST_VIEW);
    this.open(work);
    store.onWorksChanged(() => this.takeChangesOfOtherTabs());
  }

  open(work: Work): void {
    batch(() => {
      this.openings.value++;
      this.work.value = work;
      this.setView(this.views.get(work.id) ?? store.readView(work) ?? FIRST_VIEW);
    });
  }

  openDraft(draft: Draft): void {
    this.open(this.workOf(draft));
  }

  setView(view: View): void {
    this.view.value = view;
    this.keepView(this.work.peek(), view);
  }

  /** At its first edit, an example or a link becomes the user's own. */
  edit(tables: Tables): void {
    const work = this.work.value;
    const name = isExample(work) ? this.freeName(work.name.replace(/^A /, "My ")) : work.name;
    this.replace({ ...work, name, origin: null, tables, edited: Date.now() });
  }

  rename(name: string): void {
    this.replace({ ...this.work.value, name: this.freeName(name), origin: null });
  }

  deleteWork(): void {
    const deleted = this.work.value;
    this.tryToStore(() => store.deleteWork(deleted));
    this.works.value = this.works.value.filter(({ id }) => id !== deleted.id);
    this.open(this.works.value[0] ?? this.workOf(FIRST_EXAMPLE));
  }

  /** The work that was made from the same draft and is still unedited, or else a new one. */
  private workOf({ view, name, origin, tables }: Draft): Work {
    const known = this.works.value.find((work) => origin !== null && work.origin === origin);
    const work = {
      id: known?.id ?? newId(),
      name: known?.name ?? this.freeName(name),
      origin,
      tables,
      edited: 0,
    };
    this.keep(work);
    // A link that is opened again goes on where it was left, unless that is in another dungeon.
    const isLeftThere = known && !isExample(known) && store.readView(work)?.seed === view.seed;
    if (!isLeftThere) this.keepView(work, view);
    return work;
  }

  private freeName(wanted: string): string {
    const isTaken = (name: string) => this.works.value.some((work) => work.name === name);
    let name = wanted;
    for (let nth = 2; isTaken(name); nth++) name = `${wanted} ${nth}`;
    return name;
  }

  private replace(work: Work): void {
    batch(() => {
      this.keep(work);
      this.work.value = work;
    });
  }

  private keep(work: Work): void {
    const others = this.works.value.filter(({ id }) => id !== work.id);
    this.works.value = [...others, work].sort((one, other) => one.name.localeCompare(other.name));
    this.tryToStore(() => store.writeWork(work));
  }

  private keepView(work: Work, view: View): void {
    this.views.set(work.id, view);
    this.tryToStore(() => store.writeView(work, view));
  }

  private tryToStore(write: () => void): void {
    try {
      write();
    } catch (error) {
      complain("Your work is NOT being kept in this browser, so take it out under Files", error);
    }
  }

  private takeChangesOfOtherTabs(): void {
    const own = this.work.value;
    const works = store.readWorks();
    const stored = works.find(({ id }) => id === own.id);
    batch(() => {
      this.works.value = stored ? works : [...works, own];
      if (stored && JSON.stringify(stored) !== JSON.stringify(own)) this.work.value = stored;
    });
  }
}
