// What brings a page back to its game: the tab's name in the address, and the playhead's place on
// the server. See dashboard/tabs.py.

const REPORT_MS = 500;

export class Place {
  #shown = 0;

  constructor(player) {
    this.player = player;
  }

  /** Opens what the server has put on show for the `shown`th time, unless that has been done. */
  reopen(shown) {
    if (!(shown > Math.max(this.#shown, this.player.show?.shown ?? 0))) return;
    this.#shown = shown;
    this.player.open();
  }

  /** Keeps the server told until `signal` is aborted. */
  async keep(tab, signal) {
    const { player } = this;
    history.replaceState(history.state, "", `?tab=${tab}`);
    sessionStorage.hueTab = tab;
    while (!signal.aborted) {
      await new Promise((resolve) => setTimeout(resolve, REPORT_MS));
      const { show, time, playing, touched = false } = player;
      const reply = await player.ask("place", { shown: show?.shown ?? null, time, playing, touched });
      this.reopen(reply.shown);
    }
  }
}
