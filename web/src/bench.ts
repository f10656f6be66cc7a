// The viewers of the work in hand: the inspector, and the game. They follow its edits and its view.

import { computed, signal } from "@preact/signals";
import { Viewer, type Dungeon, type Level } from "undercroft/slim";
import { Builder } from "./builder";
import { attempt, tell } from "./notice";
import type { KeypadKind } from "./screen/keypad";
import { Presenter } from "./screen/presenter";
import type { Shelf } from "./shelf";
import type { RunKeeper, Runs, StoredRun } from "./store/runs";
import type { View, Work } from "./work";

/** A viewer, and where it keeps its runs if it is a game. */
interface Shown {
  viewer: Viewer;
  kind: KeypadKind;
  keeper?: RunKeeper;
}

export class Bench {
  readonly builder = new Builder();
  readonly presenter = new Presenter(() => this.follow());
  readonly isWatching = signal(false);
  private work?: Work;
  /** The last of the shelf's openings that was taken up. */
  private opening?: number;
  private inspector?: Shown;
  private game?: Shown;
  private replay?: Shown;
  /** The run to resume when the game is first shown. */
  private waitingRun?: StoredRun;

  constructor(
    readonly shelf: Shelf,
    readonly runs: Runs,
  ) {}

  /** Shows the work in hand, and from then on each that is opened or edited. */
  async start(): Promise<void> {
    const { shelf } = this;
    await this.open(shelf.work.value);
    computed(() => ({ work: shelf.work.value, opening: shelf.openings.value })).subscribe(
      ({ work, opening }) => {
        if (opening !== this.opening) attempt("It could not be opened", () => this.open(work));
        else if (work.tables !== this.work?.tables) this.edit(work);
      },
    );
  }

  setMode(mode: View["mode"]): void {
    this.shelf.setView({ ...this.shelf.view.value, mode });
    this.stopWatching();
  }

  /** Goes to another seed, depth or forced row. Any run is left, and stays among the earlier ones. */
  goTo(change: Partial<View>): void {
    this.leaveRun();
    this.dropViewers();
    this.shelf.setView({ ...this.shelf.view.value, ...change });
    this.show();
  }

  /** Stores the run in play just as it stands, and gives it. */
  saveRun(): StoredRun | undefined {
    // A game that is not shown has yet to take up the last edit.
    this.game?.viewer.tick(performance.now());
    this.game?.viewer.save();
    return this.game ? this.game.keeper?.latest : this.waitingRun;
  }

  /** Goes on with an earlier run that is stored, or with the bytes of a file. */
  resume(bytes: Uint8Array, stored?: StoredRun): void {
    const store = this.keeper(stored);
    const viewer = Viewer.resume(bytes, { store });
    this.leaveRun();
    viewer.save();
    this.playInstead({ viewer, kind: "play", keeper: store });
  }

  playLevel(level: Level): void {
    const store = this.keeper();
    const viewer = Viewer.playLevel(level, { store });
    this.leaveRun();
    this.playInstead({ viewer, kind: "play", keeper: store });
  }

  watch(bytes: Uint8Array): void {
    const viewer = Viewer.watch(bytes);
    this.replay?.viewer.free();
    this.replay = { viewer, kind: "watch" };
    this.show();
  }

  private playInstead(game: Shown): void {
    this.dropViewers();
    this.game = game;
    this.setMode("play");
  }

  private stopWatching(): void {
    this.replay?.viewer.free();
    this.replay = undefined;
    this.show();
  }

  private async open(work: Work): Promise<void> {
    this.saveRun();
    this.dropViewers();
    const opening = (this.opening = this.shelf.openings.peek());
    this.work = work;
    this.waitingRun = undefined;
    const run = await this.runs.current(work.id);
    if (this.opening !== opening) return;
    this.dropViewers();
    // A link or an example may have been opened again at its own seed.
    if (run?.shareCode.split("@")[0] === this.shelf.view.peek().seed) this.waitingRun = run;
    this.builder.start(this.work.tables);
    this.show();
  }

  private edit(work: Work): void {
    this.work = work;
    this.builder.loadSoon(work.tables, () => {
      this.reload(this.inspector, this.game);
      this.show();
    });
  }

  private reload(...viewers: (Shown | undefined)[]): void {
    const dungeon = this.builder.dungeon(this.shelf.view.peek());
    if (!dungeon) return;
    for (const shown of viewers) shown?.viewer.reload(dungeon);
    dungeon.free();
  }

  private shown(): Shown | undefined {
    return this.replay ?? (this.shelf.view.peek().mode === "play" ? this.game : this.inspector);
  }

  private show(): void {
    const view = this.shelf.view.peek();
    if (view.mode === "play") this.game ??= this.resumedGame() ?? this.newGame();
    else this.inspector ??= this.newInspector();
    const shown = this.shown();
    this.isWatching.value = this.replay !== undefined;
    this.presenter.show(shown?.viewer, shown?.kind ?? view.mode);
  }

  private newInspector(): Shown | undefined {
    const viewer = this.viewerOf((dungeon, depth) => Viewer.inspect(dungeon, depth));
    return viewer && { viewer, kind: "inspect" };
  }

  private newGame(): Shown | undefined {
    const store = this.keeper();
    const viewer = this.viewerOf((dungeon, depth) => Viewer.play(dungeon, depth, { store }));
    return viewer && { viewer, kind: "play", keeper: store };
  }

  /** A run holds its own tables. It takes up the work's only if they have been edited since. */
  private resumedGame(): Shown | undefined {
    const run = this.waitingRun;
    if (!run) return undefined;
    this.waitingRun = undefined;
    let game: Shown | undefined;
    attempt("The last run could not be resumed", () => {
      const store = this.keeper(run);
      game = { viewer: Viewer.resume(run.bytes, { store }), kind: "play", keeper: store };
    });
    if (run.time < this.shelf.work.peek().edited) this.reload(game);
    return game;
  }

  private viewerOf(make: (dungeon: Dungeon, depth: string) => Viewer): Viewer | undefined {
    const view = this.shelf.view.peek();
    const dungeon = this.builder.dungeon(view);
    if (!dungeon) return undefined;
    const viewer = this.builder.orObstacle(() => make(dungeon, dungeon.nearest(view.depth)));
    dungeon.free();
    return viewer;
  }

  private keeper(resumed?: StoredRun): RunKeeper {
    return this.runs.keeper(this.shelf.work.peek().id, resumed);
  }

  private leaveRun(): void {
    this.saveRun();
    const keeper = this.game?.keeper ?? this.keeper(this.waitingRun);
    attempt("The run could not be kept", () => keeper.finish());
    this.waitingRun = undefined;
  }

  private dropViewers(): void {
    this.presenter.show(undefined, this.shelf.view.peek().mode);
    for (const shown of [this.inspector, this.game, this.replay]) shown?.viewer.free();
    this.inspector = this.game = this.replay = undefined;
  }

  /** Keeps up with what the viewer's own keys have done. */
  private follow(): void {
    const shown = this.shown();
    if (!shown) return;
    if (shown.viewer.hasQuit) {
      this.afterQuitting(shown);
      return;
    }
    const { place } = shown.viewer;
    const view = this.shelf.view.peek();
    if (!place || (place.seed === view.seed && place.address === view.depth)) return;
    this.shelf.setView({ ...view, seed: place.seed, depth: place.address });
    if (shown === this.game) {
      this.inspector?.viewer.free();
      this.inspector = undefined;
    } else if (place.seed !== view.seed || !this.saveRun()) {
      // A run outlasts a look at its other levels.
      this.leaveRun();
      this.game?.viewer.free();
      this.game = undefined;
    }
  }

  /** A page has nothing to quit to, so the viewer is opened again. */
  private afterQuitting(shown: Shown): void {
    this.waitingRun = this.saveRun();
    this.dropViewers();
    this.show();
    if (shown.kind === "play") tell("Saved. You may close this tab.");
  }
}
